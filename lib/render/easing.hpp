#pragma once

#include "core/box.hpp"

// Moves and fades graphics gently.
namespace followspot {

// Rises from 0 at `low` to 1 at `high`, with no corner at either.
inline float smoothstep(float low, float high, float value) {
  const float t = std::clamp((value - low) / (high - low), 0.F, 1.F);
  return t * t * (3 - 2 * t);
}

// The time since the last picture. With no last picture it is endless, and everything is in place at once.
struct Step {
  float seconds = INFINITY;

  // Closes most of the gap to the target in `lag` seconds.
  template <class Value>
  void ease(Value& value, Value target, float lag) const {
    value = target + (value - target) * std::exp(-seconds / lag);
  }

  // Holds still against a target that trembles by less than `slack`, yet keeps up with one that runs.
  void follow(Point& point, Point target, float slack) const {
    const float gap = length(target - point) / std::max(slack, 1.F);
    ease(point, target, 0.25F / (1 + gap * gap));
  }

  // Moves an opacity at the pace that takes it all the way in `rise` or `fall` seconds.
  void fade(float& opacity, bool shown, float rise, float fall) const {
    const float change = seconds / std::max(shown ? rise : fall, 1e-6F);
    opacity = std::clamp(opacity + (shown ? change : -change), 0.F, 1.F);
  }
};

}  // namespace followspot
