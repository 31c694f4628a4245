#include "render/hiding/obscure.hpp"

#include <numeric>

#include "image/vectors.hpp"

namespace followspot {
namespace {

constexpr float cells_across = 4, least_cell = 4;  // the latter in pixels
constexpr int bits_kept = 5;
constexpr float feather_share = 0.12F;  // the width of a blur's soft edge, which lies outside its cover
constexpr int alpha_component = 3;

// One axis of a cover, in the samples of one component, cut into cells.
struct Axis {
  float centre, flat;  // the cover's outline is straight for `flat` view pixels on each side of its centre
  float unit;          // view pixels for each sample
  int begin, size, cells;

  // `low` and `high` are the cover's edges in samples, and `samples` is the picture's size. The other three
  // are in view pixels.
  Axis(float low, float high, int samples, float unit, float radius, float margin, float cell)
      : centre((low + high) / 2), flat((high - low) / 2 * unit - radius), unit(unit) {
    begin = int(std::clamp(low - margin / unit, 0.F, float(samples)));
    size = int(std::clamp(std::ceil(high + margin / unit), 0.F, float(samples))) - begin;
    cells = std::clamp(int(float(size) * unit / cell), 1, std::max(size, 1));
  }

  int cell_of(int i) const { return int(int64_t{i} * cells / size); }
  int start_of(int cell) const { return int((int64_t{cell} * size + cells - 1) / cells); }
  // From the straight part of the outline, in view pixels.
  float distance(int i) const {
    return std::max(std::abs(float(begin + i) + 0.5F - centre) * unit - flat, 0.F);
  }

  // The three cells that a sample takes its colour from, with the weights of a quadratic B-spline.
  std::array<std::pair<int, float>, 3> taps(int i, bool smooth) const {
    const int cell = cell_of(i);
    const float t = (float(i) + 0.5F) * float(cells) / float(size) - float(cell);
    const float before = smooth ? (1 - t) * (1 - t) / 2 : 0, after = smooth ? t * t / 2 : 0;
    return {{{std::max(cell - 1, 0), before},
             {cell, 1 - before - after},
             {std::min(cell + 1, cells - 1), after}}};
  }
};

// A cover on one component.
class Area {
 public:
  Area(const View& view, int component, const Cover& cover, bool smooth)
      : picture_(view.picture), component_(component), smooth_(smooth) {
    const Component& layout = picture_.components[component];
    const Affine samples_from_view =
        Affine::scaling(1.F / float(1 << layout.x_halvings), 1.F / float(1 << layout.y_halvings)) *
        view.picture_from_view;
    const Box box = samples_from_view(cover.box), pixel = samples_from_view(Box{0, 0, 1, 1});
    const float shorter = std::min(cover.box.width, cover.box.height);
    const float radius = std::min(cover.radius, shorter / 2);
    const float cell = std::max(shorter / cells_across, least_cell);

    // A sample counts if any of its pixels does. Interlaced chroma stands for rows of one field, further
    // apart.
    const float rows = picture_.interlaced && layout.y_halvings > 0 ? 2 : 1;
    const float slack = length({1 / pixel.width, rows / pixel.height}) / 2;
    feather_ = smooth ? std::max(feather_share * shorter, 1.F) : 1e-3F;
    reach_ = radius + slack + feather_;
    across_.emplace(box.x, box.right(), picture_.width_of(component), 1 / pixel.width, radius,
                    slack + feather_, cell);
    down_.emplace(box.y, box.bottom(), picture_.height_of(component), 1 / pixel.height, radius,
                  slack + feather_, cell);
  }

  bool empty() const { return across_->size <= 0 || down_->size <= 0; }
  std::vector<float> flat(float code) const {
    return std::vector(size_t(across_->cells) * down_->cells, code);
  }

  // The cells' colours, row by row.
  std::vector<float> means() const {
    const Axis &across = *across_, &down = *down_;
    const auto step = float(1 << (picture_.depth - bits_kept));
    std::vector<float> colours, row(across.size), sums(across.size);
    for (int cell = 0; cell < down.cells; ++cell) {
      const int top = down.start_of(cell), bottom = down.start_of(cell + 1);
      std::ranges::fill(sums, 0.F);
      for (int y = top; y < bottom; ++y) {
        picture_.read(component_, across.begin, down.begin + y, row);
#pragma omp simd
        for (int x = 0; x < across.size; ++x) sums[x] += row[x];
      }
      for (int i = 0; i < across.cells; ++i) {
        const int left = across.start_of(i), right = across.start_of(i + 1);
        const float sum = std::reduce(sums.begin() + left, sums.begin() + right);
        colours.push_back(std::round(sum / float((right - left) * (bottom - top)) / step) * step);
      }
    }
    return colours;
  }

  void paint(std::span<const float> colours) const {
    const Axis &across = *across_, &down = *down_;
    const size_t width = across.size;
    std::vector<float> lines(down.cells * width), aside(width), row(width);  // a line for each row of cells
    for (int x = 0; x < across.size; ++x) {
      aside[x] = across.distance(x);
      for (const auto& [cell, weight] : across.taps(x, smooth_)) {
        for (int i = 0; i < down.cells; ++i)
          lines[i * width + x] += weight * colours[i * across.cells + cell];
      }
    }
    for (int y = 0; y < down.size; ++y) {
      const auto taps = down.taps(y, smooth_);
      const auto a = taps[0], b = taps[1], c = taps[2];
      const float *above = &lines[a.first * width], *level = &lines[b.first * width],
                  *below = &lines[c.first * width];
      const float off = down.distance(y), reach = reach_, sharpness = 1 / feather_;
      picture_.read(component_, across.begin, down.begin + y, row);
#pragma omp simd
      for (size_t x = 0; x < width; ++x) {
        const float colour = a.second * above[x] + b.second * level[x] + c.second * below[x];
        const float inside = (reach - length({aside[x], off})) * sharpness;
        const float share = inside > 1 ? 1 : inside > 0 ? inside : 0;
        row[x] = share * colour + (1 - share) * row[x];
      }
      picture_.write(component_, across.begin, down.begin + y, row);
    }
  }

 private:
  const Picture& picture_;
  int component_;
  bool smooth_;
  float feather_, reach_;  // in view pixels; the latter from the straight parts to the end of the soft edge
  std::optional<Axis> across_, down_;
};

FOLLOWSPOT_WIDE_VECTORS void obscure_one(const View& view, const Cover& cover, HidingStyle style) {
  const auto [first, second, third] = view.picture.rgb_from_codes().inverse().offset;
  const std::array black{first, second, third, float((1 << view.picture.depth) - 1)};
  for (int component = 0; component <= alpha_component; ++component) {
    if (!view.picture.components[component].data) continue;
    const Area area(view, component, cover, style == HidingStyle::blur);
    if (!area.empty()) area.paint(style == HidingStyle::solid ? area.flat(black[component]) : area.means());
  }
}

}  // namespace

void obscure(const View& view, std::vector<Cover> covers, HidingStyle style) {
  // Large ones come first, so that a finer grid on top of one sees only what that has left.
  std::ranges::stable_sort(covers, std::greater(), [](const Cover& cover) { return cover.box.area(); });
  for (auto cover = covers.begin(); cover != covers.end(); ++cover) {
    const Box shown = intersection(cover->box, view.bounds());
    const auto holds_it = [&](const Cover& larger) {
      return intersection(shown, grown(larger.box, -0.3F * larger.radius)) == shown;  // clear of its corners
    };
    if (shown.area() > 0 && std::none_of(covers.begin(), cover, holds_it)) obscure_one(view, *cover, style);
  }
}

}  // namespace followspot
