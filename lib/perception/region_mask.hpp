#pragma once

#include <string>

#include "core/affine.hpp"
#include "core/polygon.hpp"

namespace followspot {

struct RegionMaskOptions {
  std::string region, exclude;  // polygons, in pixels, or in fractions of the picture where none passes 1
  float min_height = 0;
};

// Filters detections by where their feet are and by how tall they are in the picture.
class RegionMask {
 public:
  explicit RegionMask(const RegionMaskOptions& options = {});

  // Both boxes are in the upright picture's pixels.
  bool admits(const Box& person, const Box& picture) const;

 private:
  std::vector<Polygon> region_, exclude_;
  float min_height_;
};

}  // namespace followspot
