#include "image/cut_evidence.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace followspot {
namespace {

constexpr int cell_width = 8, cell_height = 6;

// A window on a texture.
class Cell {
 public:
  Cell(const cv::Mat& texture, cv::Point at)
      : pixels_(texture.ptr<float>(at.y) + at.x), stride_(texture.step1()), energy_(product(*this)) {}

  float energy() const { return energy_; }  // the mean square, in grey levels

  float product(const Cell& other) const {
    std::array<float, cell_width> sums{};
    for (size_t y = 0; y < cell_height; ++y) {
#pragma omp simd
      for (size_t x = 0; x < cell_width; ++x)
        sums[x] += pixels_[y * stride_ + x] * other.pixels_[y * other.stride_ + x];
    }
    return std::reduce(sums.begin(), sums.end()) / (cell_width * cell_height);
  }
  float correlation(const Cell& other) const {
    return product(other) / std::sqrt(energy_ * other.energy_ + 1e-6F);
  }
  float squared_distance(const Cell& other) const { return energy_ + other.energy_ - 2 * product(other); }
  bool equals(const Cell& other) const { return squared_distance(other) < 0.15F * (energy_ + other.energy_); }

 private:
  const float* pixels_;
  size_t stride_;
  float energy_;
};

// A flat cell says nothing: it may be any picture in the dark, or in a flash.
bool are_comparable(const Cell& a, const Cell& b) {
  const auto [weaker, stronger] = std::minmax({a.energy(), b.energy()});
  return weaker > 0.3F && weaker > 0.005F * stronger;
}

void for_each_cell(cv::Size size, auto visit) {
  for (int y = size.height % cell_height / 2; y + cell_height <= size.height; y += cell_height)
    for (int x = size.width % cell_width / 2; x + cell_width <= size.width; x += cell_width)
      visit(cv::Point(x, y));
}

// The cell within a pixel of `at` that is most like `wanted`. This allows for people's own motion.
Cell best_match(const cv::Mat& texture, cv::Point at, const Cell& wanted) {
  Cell best(texture, at);
  float highest = -1;
  for (int y = std::max(at.y - 1, 0); y <= std::min(at.y + 1, texture.rows - cell_height); ++y) {
    for (int x = std::max(at.x - 1, 0); x <= std::min(at.x + 1, texture.cols - cell_width); ++x) {
      const Cell cell(texture, {x, y});
      if (const float correlation = cell.correlation(wanted); correlation > highest) {
        highest = correlation;
        best = cell;
      }
    }
  }
  return best;
}

// Whether the middle cell is close to a mixture that has a good deal of both the others.
bool is_mixed(const Cell& first, const Cell& middle, const Cell& last) {
  const float whole_way = first.squared_distance(last), from_first = first.squared_distance(middle);
  const float progress = (whole_way + from_first - middle.squared_distance(last)) / (2 * whole_way);
  const float unexplained = from_first - progress * progress * whole_way;
  // Two pictures partly cancel when they are mixed. One that only moves keeps its contrast.
  const float dip = std::lerp(first.energy(), last.energy(), progress) - middle.energy();
  const float expected_dip = progress * (1 - progress) * whole_way;
  return progress > 0.2F && progress < 0.8F && dip > expected_dip / 2 &&
         unexplained < std::min(0.1F * whole_way, 0.4F * middle.energy());
}

// The share of a picture that some cells make up. A logo on black, with a few cells in all, proves nothing.
double share_of(int part, int whole) { return double(part) / std::max(whole, 12); }

}  // namespace

float cell_likeness(const cv::Mat& first, const cv::Mat& last) {
  float sum = 0;
  int cells = 0;
  for_each_cell(first.size(), [&](cv::Point at) {
    const Cell a(first, at), b(last, at);
    if (!are_comparable(a, b)) return;
    sum += a.correlation(b);
    ++cells;
  });
  return sum / float(std::max(cells, 1));
}

double share_kept(const cv::Mat& first, const cv::Mat& last) {
  int cells = 0, kept = 0;
  for_each_cell(first.size(), [&](cv::Point at) {
    const Cell b(last, at), a = best_match(first, at, b);
    if (!are_comparable(a, b)) return;
    ++cells;
    kept += a.correlation(b) > 0.75F;
  });
  return share_of(kept, cells);
}

Transition find_transition(const cv::Mat& first, const cv::Mat& middle, const cv::Mat& last) {
  int cells = 0, changed = 0;
  int mixed = 0, faded = 0, still_first = 0, already_last = 0;  // of those that have changed
  for_each_cell(first.size(), [&](cv::Point at) {
    const Cell m(middle, at), a = best_match(first, at, m), b = best_match(last, at, m);
    if (!are_comparable(a, b)) return;
    ++cells;
    if (a.correlation(b) > 0.55F) return;
    ++changed;
    mixed += is_mixed(a, m, b);
    faded += m.energy() < 0.05F * std::min(a.energy(), b.energy());
    still_first += m.equals(a);
    already_last += m.equals(b);
  });
  const auto share = [&](int count) { return share_of(count, cells); };
  if (share(changed) > 0.55 && share(mixed) > 0.18) return Transition::dissolve;
  if (share(faded) > 0.4) return Transition::fade;
  if (share(changed) > 0.75 && share(std::min(still_first, already_last)) > 0.22) return Transition::wipe;
  return Transition::none;
}

}  // namespace followspot
