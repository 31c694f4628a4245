#pragma once

#include <array>

#include "evaluation/comparison.hpp"

namespace followspot {

// Higher order tracking accuracy (Luiten et al., 2021). Counts add up over sequences, and each score is a
// mean over 19 thresholds of similarity, from 0 to 1.
struct Hota {
  static constexpr int threshold_count = 19;

  // At one threshold. All but the first are sums over the matches.
  struct Level {
    double matches = 0, similarity = 0;
    double association = 0, association_recall = 0, association_precision = 0, fragmentation = 0;
  };

  double truths = 0, results = 0;
  std::array<Level, threshold_count> levels{};

  Hota& operator+=(const Hota& other);

  double hota() const;
  double det_a() const;
  double det_re() const;
  double det_pr() const;
  double ass_a() const;
  double ass_re() const;
  double ass_pr() const;
  double loc_a() const;
  double frag_a() const;
};

enum class HotaMatching : uint8_t {
  aligned,     // prefers the pairs of tracks that agree over the whole sequence, as for boxes
  similarity,  // each frame by itself, as for PoseTrack21's joints
};

Hota count_hota(const Comparison& comparison, HotaMatching matching);

}  // namespace followspot
