#pragma once

#include <array>

namespace followspot {

// How a network wants its pixels: (value - mean) / deviation, with values from 0 to 255.
struct Normalisation {
  bool bgr = false;
  std::array<float, 3> mean{0, 0, 0};  // in the network's order of channels
  std::array<float, 3> deviation{1, 1, 1};
  float padding = 0;  // the value beyond the picture's edge
};

}  // namespace followspot
