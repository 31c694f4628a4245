#pragma once

#include "geometry/box.hpp"

// Arithmetic for putting graphics in their place, and for moving them there gently.
namespace followspot {

inline float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

inline Box grown(const Box& box, float margin) {
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

// The smallest box around both. One without area counts for nothing.
inline Box hull(const Box& a, const Box& b) {
  if (a.area() <= 0 || b.area() <= 0) return a.area() > 0 ? a : b;
  return Box::between({std::min(a.x, b.x), std::min(a.y, b.y)},
                      {std::max(a.right(), b.right()), std::max(a.bottom(), b.bottom())});
}

inline Point nearest_in(const Box& box, Point p) {
  return {std::max(box.x, std::min(p.x, box.right())), std::max(box.y, std::min(p.y, box.bottom()))};
}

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
