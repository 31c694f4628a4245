#pragma once

#include "core/frame.hpp"

// A stream's frames at another frame rate.
namespace followspot {

// A frame that was not analysed, `share` of the way from one to the next. It has the people of the nearer
// one, as predictions, and those with an id in both have moved along a straight line.
Frame interpolate(const Frame& before, const Frame& after, float share);

// Gives `frame` the cut and the camera's motion of the one before it, which is dropped.
void absorb(Frame& frame, const Frame& dropped);

}  // namespace followspot
