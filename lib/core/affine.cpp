#include "followspot/geometry.hpp"

namespace followspot {

Affine Affine::between(const Box& from, const Box& to) {
  const float x = to.width / from.width, y = to.height / from.height;
  return {x, 0, to.x - from.x * x, 0, y, to.y - from.y * y};
}

Box Affine::operator()(const Box& box) const {
  if (xy == 0 && yx == 0 && xx > 0 && yy > 0) {  // spares the usual case the rounding of going by the centre
    return {xx * box.x + x0, yy * box.y + y0, xx * box.width, yy * box.height};
  }
  const float width = box.width * length({xx, yx}), height = box.height * length({xy, yy});
  const Point centre = (*this)(box.centre());
  return swaps_axes() ? Box::around(centre, height, width) : Box::around(centre, width, height);
}

Affine Affine::operator*(const Affine& first) const {
  const Point origin = (*this)(Point{first.x0, first.y0});
  return {xx * first.xx + xy * first.yx, xx * first.xy + xy * first.yy, origin.x,
          yx * first.xx + yy * first.yx, yx * first.xy + yy * first.yy, origin.y};
}

Affine Affine::inverse() const {
  const float d = determinant();
  return Affine{yy / d, -xy / d, 0, -yx / d, xx / d, 0} * translation({-x0, -y0});
}

}  // namespace followspot
