#pragma once

#include <algorithm>
#include <cmath>

// Coordinates are continuous: x runs right, y runs down, and pixel (0, 0) covers the square from 0 to 1.
namespace [[gnu::visibility("default")]] followspot {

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
  // A measure of a person's size that holds whether they stand or lie.
  float longer_side() const { return std::max(width, height); }
  float area() const { return width * height; }
  Point centre() const { return {x + width / 2, y + height / 2}; }
  Point feet() const { return {x + width / 2, bottom()}; }
  bool contains(Point p) const { return p.x >= x && p.x <= right() && p.y >= y && p.y <= bottom(); }
  bool operator==(const Box&) const = default;
};

// Maps (x, y) to (xx x + xy y + x0, yx x + yy y + y0). Name one `b_from_a`, so that products read
// c_from_b * b_from_a.
struct Affine {
  float xx = 1, xy = 0, x0 = 0;
  float yx = 0, yy = 1, y0 = 0;

  static Affine scaling(float x, float y) { return {x, 0, 0, 0, y, 0}; }
  static Affine translation(Point by) { return {1, 0, by.x, 0, 1, by.y}; }
  // Maps the first box onto the second.
  static Affine between(const Box& from, const Box& to);

  Point operator()(Point p) const { return {xx * p.x + xy * p.y + x0, yx * p.x + yy * p.y + y0}; }
  // Exact for scales, flips and quarter turns. A slight rotation moves the box without inflating it.
  Box operator()(const Box& box) const;
  Affine operator*(const Affine& first) const;
  Affine inverse() const;

  float determinant() const { return xx * yy - xy * yx; }
  bool mirrors() const { return determinant() < 0; }
  bool swaps_axes() const { return std::abs(xy) + std::abs(yx) > std::abs(xx) + std::abs(yy); }
  bool operator==(const Affine&) const = default;
};

}  // namespace followspot
