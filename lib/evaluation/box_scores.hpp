#pragma once

#include <span>

#include "core/labels.hpp"
#include "evaluation/clear.hpp"
#include "evaluation/hota.hpp"
#include "evaluation/identity.hpp"

namespace followspot {

// What TrackEval counts for MOTChallenge. Add up the sequences, then ask: total.hota.hota(),
// total.clear.mota(), total.clear.switches, total.identity.idf1().
struct BoxScores {
  Hota hota;
  Clear clear;
  IdentityScores identity;

  BoxScores& operator+=(const BoxScores& other);
};

// Results are matched to the truth by their stamps' numbers, which rise, and may leave frames out. People
// without an id are not scored. Throws if a frame holds an id twice, or if people are tracked past the
// sequence's end.
BoxScores score_boxes(const Sequence& sequence, std::span<const Frame> results);

// The same, one frame after the other. It keeps only what the metrics need of them.
class BoxScorer {
 public:
  // The sequence's `name` is for errors.
  explicit BoxScorer(std::string name) : name_(std::move(name)) {}

  void add(const Labels& labels, std::span<const Person> results);
  // For the results that follow the last frame of the truth.
  void add_late(const Frame& results, bool open_ended);

  // Goes on with another camera's sequence, in which ids mean the same people.
  void continue_with(std::string name);

  int64_t next_frame() const { return next_frame_; }
  bool has_truth() const { return comparison_.truth.total() > 0; }
  BoxScores scores() const;

 private:
  std::vector<const Person*> identified(std::span<const Person> all, std::string_view side) const;

  std::string name_;
  Comparison comparison_;
  int64_t next_frame_ = 0;
};

}  // namespace followspot
