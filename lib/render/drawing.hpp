#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "core/box.hpp"
#include "render/colour.hpp"

// Graphics as a list of shapes, in the coordinates of the view: upright, with square pixels.
namespace followspot {

// All that lies within `radius` of a segment. That makes lines and discs, and with a little more, rings and
// rounded plates.
struct Stroke {
  Point from, to;
  float radius = 0;
  float opacity = 1;
  float depth = 0;  // widens the segment to a rectangle, by this much on each side
  float ring = 0;   // moves the line out to this distance from the segment

  float reach() const { return radius + depth + ring; }
};

// Strokes that are painted as one, so that no seam shows where they meet, with a rim around them all.
struct Figure {
  std::vector<Stroke> strokes;
  Colour colour;
  float rim = 0;
  Colour rim_colour{0, 0, 0, 0};
};

// Coverage from 0 to 255, row by row.
struct Mask {
  int width = 0, height = 0;
  std::vector<uint8_t> values;
};

// One colour, painted through a mask.
struct Stencil {
  std::shared_ptr<const Mask> mask;
  Affine view_from_mask;
  Colour colour;
};

// An ellipse with a soft edge, where a shade lets the picture through.
struct Pool {
  Box bounds;
  float strength = 1;
};

// Covers everything but its pools.
struct Shade {
  std::vector<Pool> pools;
  Colour colour;
};

struct Layer {
  std::variant<Figure, Stencil, Shade> shape;
  Box clip;
};

// From back to front.
using Drawing = std::vector<Layer>;

}  // namespace followspot
