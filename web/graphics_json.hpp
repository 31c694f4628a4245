#pragma once

#include "render/overlay.hpp"

namespace followspot {

// The shapes and straps that poseoverlay would paint, for pages/graphics.js. Heatmaps are left out. `frame`
// gives the picture's size.
std::string graphics_json(const Graphics& graphics, const Frame& frame);

// As CSS's #rrggbbaa.
std::string css_colour(const Colour& colour);

}  // namespace followspot
