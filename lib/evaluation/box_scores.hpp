#pragma once

#include <span>

#include "evaluation/clear.hpp"
#include "evaluation/hota.hpp"
#include "evaluation/identity.hpp"
#include "io/sequence.hpp"

namespace followspot {

// What TrackEval counts for MOTChallenge. Add up the sequences, then ask: total.hota.hota(),
// total.clear.mota(), total.clear.switches, total.identity.idf1().
struct BoxScores {
  Hota hota;
  Clear clear;
  Identity identity;

  BoxScores& operator+=(const BoxScores& other);
};

// Results are matched to the truth by their stamps' numbers, which rise, and may leave frames out. People
// without an id are not scored. Throws if a frame holds an id twice, or if people are tracked past the
// sequence's end.
BoxScores score_boxes(const Sequence& sequence, std::span<const Frame> results);

// The same for files, which are read frame by frame. Also throws if the results have people but no ids, or if
// the truth has nobody.
BoxScores score_boxes(const std::filesystem::path& truth, const std::filesystem::path& results);

}  // namespace followspot
