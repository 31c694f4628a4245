#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "geometry/pose.hpp"
#include "learning/schedule.hpp"
#include "reid/spapde_config.hpp"

namespace followspot {

// Pictures of people, each filling a crop, with who they are.
struct ReidCrops {
  static constexpr int width = 64, height = 128, bytes = 3 * width * height;

  std::vector<uint8_t> pixels;  // RGB, crop after crop
  std::vector<Pose> poses;      // in the crop's pixels
  std::vector<int> people, cameras;
};

struct ReidTraining {
  Schedule schedule{.steps = 6000, .weight_decay = 0.05, .bits = 8};
  SpapdeConfig config;
  std::filesystem::path backbone;  // ImageNet weights
  int batch_people = 16;           // with four crops of each
};

void train_reid(const ReidCrops& crops, const ReidTraining& training);

struct Retrieval {
  double rank1 = 0, mean_precision = 0;
};

struct ReidScores {
  Retrieval clear, occluded;
};

// Gives the poses in a run of crops.
using PoseLabeller = std::function<std::vector<Pose>(std::span<uint8_t> pixels)>;

// Each crop in turn is the query, and those of the same person from other cameras are sought among the rest.
// For the second score another person is pasted partly over the query, whose pose is then estimated anew.
ReidScores evaluate_reid(const std::filesystem::path& weights, const ReidCrops& crops,
                         const PoseLabeller& label, const std::string& device);

}  // namespace followspot
