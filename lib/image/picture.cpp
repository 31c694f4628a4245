#include "followspot/picture.hpp"

#include <Eigen/LU>

#include "image/samples.hpp"
#include "image/vectors.hpp"

namespace followspot {

std::array<float, 3> ColourMap::operator()(const std::array<float, 3>& colour) const {
  std::array<float, 3> result = offset;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result[i] += matrix[i][j] * colour[j];
  }
  return result;
}

ColourMap ColourMap::inverse() const {
  ColourMap result;
  const Eigen::Matrix3f inverted =
      Eigen::Matrix3f::NullaryExpr([this](Eigen::Index i, Eigen::Index j) { return matrix[i][j]; }).inverse();
  for (int i = 0; i < 3; ++i) result.matrix[i] = {inverted(i, 0), inverted(i, 1), inverted(i, 2)};
  result.offset = result({-offset[0], -offset[1], -offset[2]});
  return result;
}

Picture Picture::packed(uint8_t* data, int width, int height, ptrdiff_t row_stride, int channels) {
  Picture picture{
      .width = width, .height = height, .model = channels == 1 ? ColourModel::grey : ColourModel::rgb};
  for (int i = 0; i < channels; ++i) picture.components[i] = {data + i, row_stride, channels};
  return picture;
}

FOLLOWSPOT_WIDE_VECTORS void Picture::read(int component, int x, int y, std::span<float> samples) const {
  for_each_sample(*this, component, x, y, int(samples.size()),
                  [out = samples.data()](int i, auto field) { field.get(out + i); });
}

FOLLOWSPOT_WIDE_VECTORS void Picture::write(int component, int x, int y,
                                            std::span<const float> samples) const {
  for_each_sample(*this, component, x, y, int(samples.size()),
                  [in = samples.data()](int i, auto field) { field.set(in + i); });
}

ColourMap Picture::rgb_from_codes() const {
  const float unit = float(1 << (depth - 8)), top = float((1 << depth) - 1);
  const float luma = 255 / (full_range ? top : 219 * unit), chroma = 255 / (full_range ? top : 224 * unit);
  const float black = full_range ? 0 : 16 * unit;

  ColourMap map;
  std::array<float, 3> zero{black, black, black};
  if (model == ColourModel::rgb) {
    map.matrix = {{{luma, 0, 0}, {0, luma, 0}, {0, 0, luma}}};
  } else {
    const float red = 2 * (1 - kr) * chroma, blue = 2 * (1 - kb) * chroma, kg = 1 - kr - kb;
    map.matrix = {{{luma, 0, red}, {luma, -blue * kb / kg, -red * kr / kg}, {luma, blue, 0}}};
    zero[1] = zero[2] = model == ColourModel::yuv ? 128 * unit : 0;
  }
  map.offset = map({-zero[0], -zero[1], -zero[2]});
  return map;
}

View::View(const Picture& picture, const Affine& view_from_picture)
    : picture(picture), picture_from_view(view_from_picture.inverse()) {
  const Box whole = view_from_picture(Box{0, 0, float(picture.width), float(picture.height)});
  width = whole.width;
  height = whole.height;
}

}  // namespace followspot
