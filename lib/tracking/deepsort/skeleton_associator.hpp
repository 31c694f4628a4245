#pragma once

#include <filesystem>
#include <memory>

#include "core/device.hpp"
#include "tracking/association.hpp"

namespace followspot {

struct SkeletonOptions {
  float appearance_weight = 0.4F, skeleton_weight = 0.6F;
  float sure_threshold = 0.6F;  // the lowest score that enters the cascade or starts a track
};

// DeepSORT's association, with the distance between skeletons in its cost (Jain, Dhiman and Pailla).
class SkeletonAssociator : public Associator {
 public:
  SkeletonAssociator(const std::filesystem::path& weights, Device device,
                     const SkeletonOptions& options = {});
  ~SkeletonAssociator() override;

  void retune(const SkeletonOptions& options) { options_ = options; }
  Association associate(const AssociationInput& input) override;

 private:
  struct State;

  std::unique_ptr<State> state_;
  SkeletonOptions options_;
};

}  // namespace followspot
