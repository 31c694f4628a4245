#pragma once

#include "evaluation/comparison.hpp"

namespace followspot {

// The identity metrics (Ristani et al., 2016): each true track is paired with one found track for its whole
// life. They add up over sequences.
struct IdentityScores {
  double matches = 0, truths = 0, results = 0;

  IdentityScores& operator+=(const IdentityScores& other);

  double idf1() const { return share(2 * matches, truths + results); }
  double recall() const { return share(matches, truths); }
  double precision() const { return share(matches, results); }
};

IdentityScores count_identity(const Comparison& comparison, double threshold);

}  // namespace followspot
