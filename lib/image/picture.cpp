#include "followspot/picture.hpp"

#include <Eigen/LU>
#include <cstring>

#include "image/vectors.hpp"

namespace followspot {
namespace {

// The bits of memory that hold one sample.
template <class Word>
struct Field {
  uint8_t* address;
  int shift;
  Word mask;

  Word word() const {
    Word value;
    std::memcpy(&value, address, sizeof value);
    return value;
  }
  float get() const { return float((word() >> shift) & mask); }
  void set(float sample) const {
    const auto code =
        Word(std::clamp(sample, 0.F, float(mask)) + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
    const auto value = Word((word() & ~(mask << shift)) | (code << shift));
    std::memcpy(address, &value, sizeof value);
  }
};

// The samples run U Y V Y, three to a word. Within a group of four words, their places are constants.
template <int component>
void for_each_v210_sample(uint8_t* row, int x, int count, auto visit) {
  constexpr int per_group = component == 0 ? 6 : 3;
  const auto field = [](uint8_t* start, unsigned at) {
    const unsigned place = component == 0 ? 2 * at + 1 : 4 * at + 2 * (component - 1);
    return Field<uint32_t>{start + place / 3 * 4, int(place % 3 * 10), 1023};
  };
  const int first = std::min(count, (per_group - x % per_group) % per_group);
  const int groups = (count - first) / per_group;
  uint8_t* const whole = row + (x + first) / per_group * 16;
  for (int i = 0; i < first; ++i) visit(i, field(row, x + i));
#pragma omp simd
  for (int group = 0; group < groups; ++group) {
#pragma GCC unroll 6
    for (int k = 0; k < per_group; ++k) visit(first + group * per_group + k, field(whole + group * 16, k));
  }
  for (int i = first + groups * per_group; i < count; ++i) visit(i, field(row, x + i));
}

// Calls visit(i, field) for `count` samples from (x, y).
void for_each_sample(const Picture& picture, int index, int x, int y, int count, auto visit) {
  const Component& component = picture.components[index];
  uint8_t* row = component.data + y * component.row_stride;
  const auto loop = [&](auto field_of) {
#pragma omp simd
    for (int i = 0; i < count; ++i) visit(i, field_of(x + i));
  };
  const auto bytes = [&](auto stride) {
    loop([=](int at) { return Field<uint8_t>{row + at * stride, 0, 255}; });
  };

  switch (picture.packing) {
    case Packing::bytes:  // a stride that is known when compiling lets the loop use vectors
      if (component.sample_stride == 1) return bytes(std::integral_constant<int, 1>{});
      if (component.sample_stride == 2) return bytes(std::integral_constant<int, 2>{});
      return bytes(component.sample_stride);
    case Packing::words:
      return loop(
          [=, stride = component.sample_stride, shift = picture.shift, depth = picture.depth](int at) {
            return Field<uint16_t>{row + at * stride, shift, uint16_t((1 << depth) - 1)};
          });
    case Packing::v210:
      if (index == 0) return for_each_v210_sample<0>(row, x, count, visit);
      if (index == 1) return for_each_v210_sample<1>(row, x, count, visit);
      return for_each_v210_sample<2>(row, x, count, visit);
  }
}

}  // namespace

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
                  [out = samples.data()](int i, auto field) { out[i] = field.get(); });
}

FOLLOWSPOT_WIDE_VECTORS void Picture::write(int component, int x, int y,
                                            std::span<const float> samples) const {
  for_each_sample(*this, component, x, y, int(samples.size()),
                  [in = samples.data()](int i, auto field) { field.set(in[i]); });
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
