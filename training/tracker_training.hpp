#pragma once

#include "io/sequence.hpp"
#include "tracking/gated/config.hpp"
#include "training/schedule.hpp"

namespace followspot {

struct TrackerTraining {
  Schedule schedule{.steps = 20000, .learning_rate = 3e-3, .weight_decay = 0.05};
  GatedConfig config;
  bool attention_losses = true;
  int batch_frames = 48;
};

// Clips are drawn from each data set equally often. A sequence without detections gets simulated ones.
using DataSet = std::vector<Sequence>;
void train_tracker(const std::vector<DataSet>& data, const TrackerTraining& training);

}  // namespace followspot
