#pragma once

#include <string>

#include "followspot/geometry.hpp"

namespace followspot {

enum class ShotSize { full, medium, close };

// What a virtual camera is told to do.
struct FramingRules {
  std::string follow = "auto";  // or "picked", or a Selection
  ShotSize shot = ShotSize::full;
  float max_zoom = 3;  // from the widest crop

  bool operator==(const FramingRules&) const = default;
};

// The picture, upright and with square pixels, and the shape of what is cut from it.
struct Stage {
  Box bounds;
  float aspect = 1;  // width over height

  float widest_height() const { return std::min(bounds.height, bounds.width / aspect); }
  bool operator==(const Stage&) const = default;
};

// Reads "9:16", "9/16", "9x16" or "0.5625". Throws for anything else, or a shape beyond 1:10 or 10:1.
float parse_aspect(std::string_view text);

}  // namespace followspot
