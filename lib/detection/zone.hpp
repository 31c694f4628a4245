#pragma once

#include <string>

#include "geometry/affine.hpp"
#include "geometry/polygon.hpp"

namespace followspot {

struct ZoneOptions {
  std::string region, exclude;  // polygons, in pixels, or in fractions of the picture where none passes 1
  float min_height = 0;
};

// Decides who is of interest, by where they stand and how tall they are in the picture.
class Zone {
 public:
  explicit Zone(const ZoneOptions& options = {});

  // Both boxes are in the upright picture's pixels.
  bool admits(const Box& person, const Box& picture) const;

 private:
  std::vector<Polygon> region_, exclude_;
  float min_height_;
};

}  // namespace followspot
