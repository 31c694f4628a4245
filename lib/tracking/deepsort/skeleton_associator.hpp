#pragma once

#include <filesystem>
#include <memory>

#include "core/device.hpp"
#include "tracking/association.hpp"

namespace followspot {

// DeepSORT's association, with the distance between skeletons in its cost (Jain, Dhiman and Pailla).
class SkeletonAssociator : public Associator {
 public:
  SkeletonAssociator(const std::filesystem::path& weights, Device device);
  ~SkeletonAssociator() override;

  Association associate(const AssociationInput& input) override;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace followspot
