#pragma once

#include "evaluation/comparison.hpp"

namespace followspot {

// The CLEAR MOT metrics (Bernardin and Stiefelhagen, 2008), as MOTChallenge counts them. They add up over
// sequences.
struct Clear {
  int64_t matches = 0, misses = 0, false_positives = 0;
  int64_t switches = 0, fragmentations = 0;
  int64_t mostly_tracked = 0, partly_tracked = 0, mostly_lost = 0;
  double similarity = 0;  // summed over the matches

  Clear& operator+=(const Clear& other);

  double mota() const {
    return share(double(matches - false_positives - switches), double(matches + misses));
  }
  double motp() const { return share(similarity, double(matches)); }
  double recall() const { return share(double(matches), double(matches + misses)); }
  double precision() const { return share(double(matches), double(matches + false_positives)); }
};

Clear count_clear(const Comparison& comparison, double threshold);

}  // namespace followspot
