#pragma once

#include "core/frame.hpp"
#include "render/drawing.hpp"

namespace followspot {

// Adds the strongest of a person's heatmaps at each place, from clear through red to yellow.
void draw_heat(const Person& person, const Box& clip, Drawing& drawing);

}  // namespace followspot
