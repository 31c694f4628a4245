#pragma once

#include <ATen/core/Tensor.h>

#include "training/reid_crops.hpp"

namespace followspot {

// Crops and joints as Spapde::forward takes them. The changes draw on libtorch's random numbers.
struct ReidSamples {
  at::Tensor crops, joints;

  // As a detector would frame them: shifted, scaled, mirrored, and now and then without their legs.
  void reframe();
  // Pastes a neighbour in the batch over the side or the legs of a share of them.
  void occlude(double share);
  // Other light, and the blur of someone far away.
  void degrade();
  // A pose network's errors.
  void disturb_joints();
  void resize(int64_t height);
};

// From poses in a crop's pixels.
at::Tensor joints_of(const std::vector<Pose>& poses);

// All the crops, on the device that works on them. On the CPU, it points into them.
class ReidStore {
 public:
  ReidStore(const ReidCrops& crops, c10::Device device);
  ReidSamples take(const at::Tensor& indices) const;

 private:
  at::Tensor pixels_, joints_;
};

}  // namespace followspot
