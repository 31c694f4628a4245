#pragma once

#include "core/box.hpp"

namespace followspot {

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
