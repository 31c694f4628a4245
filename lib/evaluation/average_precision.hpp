#pragma once

#include <cstdint>
#include <vector>

namespace followspot {

// The area under the curve of precision over recall, with each precision raised to the best at any higher
// recall. It adds up over sequences.
struct AveragePrecision {
  struct Guess {
    float score = 0;
    bool right = false;
  };

  int64_t truths = 0;
  std::vector<Guess> guesses;

  AveragePrecision& operator+=(const AveragePrecision& other);

  // Guesses with one score make one point of the curve, so their order does not matter.
  double value() const;
};

}  // namespace followspot
