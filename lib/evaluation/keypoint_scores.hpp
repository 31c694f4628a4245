#pragma once

#include <functional>

#include "core/labels.hpp"
#include "evaluation/average_precision.hpp"
#include "evaluation/clear.hpp"
#include "evaluation/hota.hpp"

namespace followspot {

// PoseTrack21's metrics, in which each joint is a tracking problem of its own. They add up over sequences.
struct KeypointScores {
  struct OneJoint {
    Hota hota;
    Clear clear;
    AveragePrecision precision;
  };

  std::array<OneJoint, coco_joint_count> joints;

  KeypointScores& operator+=(const KeypointScores& other);

  // Over the joints that the truth labels.
  double mean(const std::function<double(const OneJoint&)>& score) const;
};

// Results without an id count for the average precision alone. Throws if a frame holds an id twice.
KeypointScores score_keypoints(const PoseTrackVideo& truth, const PoseTrackVideo& results);

}  // namespace followspot
