#pragma once

#include <span>

#include "core/frame.hpp"

namespace followspot {

// Draws a Gaussian for each of COCO's joints, as high as its confidence. `pose` and `sigma` are in the maps'
// cells.
void draw_heatmaps(const Pose& pose, int width, int height, float sigma, std::span<float> values);

// For a pose network that has no heatmaps: gives the person maps of `place`, drawn from the joints.
void draw_heatmaps(Detection& person, const Box& place);

}  // namespace followspot
