#include "review/clothes.hpp"

#include "image/sampler.hpp"

namespace followspot {
namespace {

constexpr int width = 12, height = 40, pixels = width * height;
constexpr int stripes = 5;
constexpr int bins = 5;  // for each of brightness and two axes of colour

// Shares a value from 0 to 1 between its two nearest bins, so that a slight change of light moves little.
std::array<std::pair<int, float>, 2> nearest_bins(float value) {
  const float place = std::clamp(value, 0.F, 0.999F) * (bins - 1);
  const int low = int(place);
  return {{{low, 1 - (place - float(low))}, {low + 1, place - float(low)}}};
}

}  // namespace

Embedding clothes_of(const View& view, const Box& box) {
  std::array<float, size_t{3} * pixels> planes{};
  sample_colour(view, Box::around(box.centre(), 0.6F * box.width, 0.92F * box.height), width, height, {},
                planes);

  Embedding histogram(size_t{stripes} * bins * bins * bins);
  float total = 0;
  for (int i = 0; i < pixels; ++i) {
    const float red = planes[i], green = planes[pixels + i], blue = planes[2 * pixels + i];
    // Colour is taken relative to brightness. The offset keeps the noise of dark pixels from counting.
    const float brightness = (red + green + blue) / 3, scale = 1 / (brightness + 40);
    const float from_middle = (float(i % width) + 0.5F) / width * 2 - 1;
    const float weight = 1 - from_middle * from_middle;  // the sides are mostly background
    const int stripe = i / width * stripes / height;
    total += weight;
    for (const auto& [a, share_a] : nearest_bins(std::sqrt(brightness / 255))) {
      for (const auto& [b, share_b] : nearest_bins(0.5F + 1.5F * (red - green) * scale)) {
        for (const auto& [c, share_c] : nearest_bins(0.5F + 1.2F * (blue - (red + green) / 2) * scale))
          histogram[((stripe * bins + a) * bins + b) * bins + c] += weight * share_a * share_b * share_c;
      }
    }
  }
  for (float& value : histogram) value = std::sqrt(value / total);
  return histogram;
}

}  // namespace followspot
