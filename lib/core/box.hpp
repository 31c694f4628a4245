#pragma once

#include "followspot/geometry.hpp"

// How boxes relate to each other.
namespace followspot {

// Has no area where the boxes do not meet.
inline Box intersection(const Box& a, const Box& b) {
  const float x = std::max(a.x, b.x), y = std::max(a.y, b.y);
  return {x, y, std::max(0.F, std::min(a.right(), b.right()) - x),
          std::max(0.F, std::min(a.bottom(), b.bottom()) - y)};
}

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

inline float iou(const Box& a, const Box& b) {
  const float both = intersection(a, b).area();
  return both > 0 ? both / (a.area() + b.area() - both) : 0;
}

// The share of `box` that lies inside `other`.
inline float coverage(const Box& box, const Box& other) {
  const float both = intersection(box, other).area();
  return both > 0 ? both / box.area() : 0;
}

// The share of the smaller box that lies inside the larger. Near 1 for a second box on a part of someone.
inline float nesting(const Box& a, const Box& b) { return std::max(coverage(a, b), coverage(b, a)); }

// The largest share of `box` that one of the `others` covers. Each has a `box`, and counts by
// `weight(other)`, from 0 for one that hides nothing to 1. If `box` is a member of one of them, that one is
// passed over.
float occlusion(const Box& box, const auto& others, auto weight) {
  float most = 0;
  for (const auto& other : others) {
    const float covered = &other.box == &box ? 0 : coverage(box, other.box);
    if (covered > most) most = std::max(most, covered * float(weight(other)));
  }
  return most;
}

// Of two people on one floor, the one whose feet are lower in the picture is nearer to the camera.
inline bool is_in_front(const Box& box, const Box& other) { return box.bottom() > other.bottom(); }

inline Box lerp(const Box& a, const Box& b, float t) {
  return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.width, b.width, t),
          std::lerp(a.height, b.height, t)};
}

}  // namespace followspot
