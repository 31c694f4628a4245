#pragma once

#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

#include "core/assignment.hpp"

namespace followspot {

// All that the metrics need to know of one sequence: who is in each frame, and how alike each true object is
// to each found one. The objects are boxes, or the places of one joint.
struct Comparison {
  // Numbers one side's tracks from 0, and counts the frames of each.
  class Tracks {
   public:
    int add(uint64_t id) {
      const auto [entry, is_new] = numbers_.try_emplace(id, size());
      if (is_new) lengths_.push_back(0);
      ++lengths_[entry->second];
      ++total_;
      return entry->second;
    }

    int size() const { return int(lengths_.size()); }
    double length(int track) const { return lengths_[track]; }
    int64_t total() const { return total_; }

   private:
    std::unordered_map<uint64_t, int> numbers_;
    std::vector<int> lengths_;
    int64_t total_ = 0;
  };

  struct Step {
    std::vector<int> truth, found;  // track numbers
    std::vector<Pairing> alike;     // places in those two lists, and a similarity above 0

    // Names a pair of tracks in one number.
    uint64_t key(const Pairing& pair) const { return uint64_t(truth[pair.row]) << 32 | found[pair.column]; }
  };

  static int true_track(uint64_t key) { return int(key >> 32); }
  static int found_track(uint64_t key) { return int(key & UINT32_MAX); }

  Tracks truth, found;
  std::vector<Step> steps;
};

// With the allowance for rounding that TrackEval makes.
inline bool reaches(double similarity, double threshold) {
  return similarity >= threshold - std::numeric_limits<double>::epsilon();
}

inline double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace followspot
