#pragma once

#include <ATen/core/Tensor.h>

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

}  // namespace followspot
