#pragma once

#include <string>

#include "core/time.hpp"

namespace followspot {

// The side of a person that their label is on.
enum class Anchor { above, below, left, right };

// What to draw, and how. Colours are ARGB, and 0 leaves the choice to the overlay.
struct Style {
  bool skeletons = true, boxes = false, labels = true, trails = false, heatmaps = false, spotlight = true;
  bool only_picked = false, only_named = false;

  unsigned colour = 0;
  float line_scale = 1;
  Time trail_length = std::chrono::milliseconds(1500);
  float spotlight_dimming = 0.55F;

  std::string font = "Ubuntu, Sans Bold";
  unsigned label_colour = 0, text_colour = 0;
  Anchor anchor = Anchor::above;
  Time fade_in = std::chrono::milliseconds(150), fade_out = std::chrono::milliseconds(200);
};

}  // namespace followspot
