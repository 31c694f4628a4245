#pragma once

#include "evaluation/box_scores.hpp"
#include "evaluation/keypoint_scores.hpp"

namespace followspot {

// Files of results, scored against the sequences of the same names.
struct Evaluation {
  std::map<std::string, BoxScores> boxes;
  std::map<std::string, KeypointScores> keypoints;  // where the truth has head boxes, as PoseTrack's has
  std::optional<BoxScores> together;                // of all those boxes as one sequence
  std::vector<std::string> without_results;         // sequences that were left out
  std::vector<std::string> without_truth;           // files of results that were left out
  std::vector<std::string> empty_results;           // files of results that have nobody to score
};

// `truth` is a sequence or a folder of them. `results` is a track file or a folder of them. Throws if nothing
// can be scored. `together` says that the sequences are cameras on one place, which share their ids.
Evaluation evaluate(const std::filesystem::path& truth, const std::filesystem::path& results,
                    bool together = false);

}  // namespace followspot
