#pragma once

#include <array>
#include <cstdint>
#include <vector>

// What the rasteriser hands to the blender: a few rows of graphics, small enough to stay in the cache.
namespace followspot {

// Wide enough for vector instructions, and as high as the rows that share chroma in interlaced 4:2:0.
inline constexpr int cell_width = 8, cell_height = 4, cell_size = cell_width * cell_height;

// One value for each pixel of a cell, row by row.
struct alignas(64) CellValues : std::array<float, cell_size> {};

struct Cell {
  std::array<CellValues, 3> codes;  // the picture's own code values, multiplied by alpha
  CellValues alpha;
};

// One row of cells across the picture.
struct Band {
  int top = 0;
  std::vector<Cell> cells;
  std::vector<uint8_t> painted;  // 1 for each cell that holds something; the rest hold rubbish
};

}  // namespace followspot
