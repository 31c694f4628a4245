#pragma once

#include <string>

#include "training/reid_crops.hpp"

namespace followspot {

struct Retrieval {
  double rank1 = 0, mean_precision = 0;
};

struct ReidScores {
  Retrieval clear, occluded;
};

// Each crop in turn is the query, and those of the same person from other cameras are sought among the rest.
// For the second score another person is pasted partly over the query, whose pose is then estimated anew.
ReidScores evaluate_reid(const std::filesystem::path& weights, const ReidCrops& crops,
                         const PoseLabeller& label, const std::string& device);

}  // namespace followspot
