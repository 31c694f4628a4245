#pragma once

#include <algorithm>
#include <cmath>

// Coordinates are continuous: x runs right, y runs down, and pixel (0, 0) covers the square from 0 to 1.
namespace followspot {

struct Point {
  float x = 0, y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
  bool operator==(const Point&) const = default;
};

inline float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline float length(Point p) { return std::sqrt(dot(p, p)); }

struct Box {
  float x = 0, y = 0, width = 0, height = 0;

  static Box between(Point a, Point b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(b.x - a.x), std::abs(b.y - a.y)};
  }
  static Box around(Point centre, float width, float height) {
    return {centre.x - width / 2, centre.y - height / 2, width, height};
  }

  float right() const { return x + width; }
  float bottom() const { return y + height; }
  float area() const { return width * height; }
  Point centre() const { return {x + width / 2, y + height / 2}; }
  Point feet() const { return {x + width / 2, bottom()}; }
  bool contains(Point p) const { return p.x >= x && p.x <= right() && p.y >= y && p.y <= bottom(); }
  bool operator==(const Box&) const = default;
};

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

inline Box lerp(const Box& a, const Box& b, float t) {
  return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.width, b.width, t),
          std::lerp(a.height, b.height, t)};
}

}  // namespace followspot
