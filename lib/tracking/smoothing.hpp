#pragma once

#include "core/pose.hpp"

namespace followspot {

// Blends a new pose into the last smoothed one. A joint that has moved no more than a network's noise barely
// moves; one that has moved further is followed at once. `drift` is the whole body's movement since then, and
// `strength` runs from 0, for none, to 1.
Pose smooth(const Pose& before, const Pose& measured, const Box& box, Point drift, double seconds,
            float strength);

// A miss this short is always bridged, and does not show.
inline constexpr double blink_seconds = 0.11;

// Lowers the confidence of joints that have not been seen for a while, since their places are a guess.
void fade(Pose& pose, double seconds_unseen);

}  // namespace followspot
