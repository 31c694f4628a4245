#pragma once

#include "tracking/deepsort/encoder.hpp"
#include "training/schedule.hpp"
#include "training/skeleton_pairs.hpp"

namespace followspot {

struct SkeletonTraining {
  Schedule schedule{.steps = 4000, .learning_rate = 1e-2, .bits = 32};
  int batch_people = 128;
};

void train_skeleton(std::span<const PoseClip> clips, const SkeletonTraining& training);

struct PairAccuracy {
  size_t people = 0;     // each of whom gives one pair of each kind
  double same = 0;       // the share of one person's pairs that are within skeleton_limit
  double different = 0;  // the share of two people's pairs that are not
};

PairAccuracy evaluate_skeleton(const SkeletonEncoder& encoder, std::span<const PoseClip> clips);

}  // namespace followspot
