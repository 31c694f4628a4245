#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "core/pose.hpp"

namespace followspot {

struct FinderOptions;

// Pictures of people, each filling a crop, with who they are.
struct ReidCrops {
  static constexpr int width = 64, height = 128, bytes = 3 * width * height;

  std::vector<uint8_t> pixels;  // RGB, crop after crop
  std::vector<Pose> poses;      // in the crop's pixels
  std::vector<int> people, cameras;
};

// Gives the poses in a run of crops.
using PoseLabeller = std::function<std::vector<Pose>(std::span<uint8_t> pixels)>;

PoseLabeller pose_labeller(const FinderOptions& options);

// Reads the crops of Market-1501's training split, or of any folder whose names begin PERSON_cCAMERA. The
// second result has the last `held_out` people. Without `both`, the first is left empty.
std::pair<ReidCrops, ReidCrops> read_market(const std::filesystem::path& folder, int held_out,
                                            const PoseLabeller& label, bool both = true);

}  // namespace followspot
