#include "evaluation/average_precision.hpp"

#include <algorithm>

#include "evaluation/comparison.hpp"

namespace followspot {

AveragePrecision& AveragePrecision::operator+=(const AveragePrecision& other) {
  truths += other.truths;
  guesses.insert(guesses.end(), other.guesses.begin(), other.guesses.end());
  return *this;
}

double AveragePrecision::value() const {
  std::vector<Guess> rising = guesses;
  std::ranges::sort(rising, {}, &Guess::score);
  auto right = std::ranges::count(rising, true, &Guess::right);  // of this guess and the surer ones
  double best = 0, area = 0;
  for (size_t i = 0; i < rising.size(); ++i) {
    if (i == 0 || rising[i].score != rising[i - 1].score) {
      best = std::max(best, double(right) / double(rising.size() - i));
    }
    if (rising[i].right) area += best, --right;
  }
  return share(area, double(truths));
}

}  // namespace followspot
