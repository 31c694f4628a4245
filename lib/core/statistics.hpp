#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace followspot {

inline float sigmoid(float log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// The mean of the middle half, which a few wild values do not move. There must be at least one.
inline float typical(std::vector<float> values) {
  std::ranges::sort(values);
  const auto trim = std::ssize(values) == 3 ? 1 : std::ssize(values) / 4;
  return std::reduce(values.begin() + trim, values.end() - trim) / float(std::ssize(values) - 2 * trim);
}

}  // namespace followspot
