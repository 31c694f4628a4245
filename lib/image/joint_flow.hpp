#pragma once

#include <optional>

#include "core/frame.hpp"
#include "followspot/picture.hpp"

namespace followspot {

// A small grey picture of one person.
struct Patch {
  Patch() = default;
  Patch(const View& view, const Box& region);
  static Box around(const Box& person);

  Box region;
  std::vector<uint8_t> pixels;
};

struct FlowedPose {
  Pose pose;
  // The estimated error, as a fraction of the person's height. It grows when limbs move relative to the body
  // or change in appearance.
  float drift;
};

// Moves joints from one patch to the next by optical flow, at a twentieth of a pose network's cost. Gives
// nothing if too few could be followed. Only COCO's joints are followed, and the others go with their
// anchors.
std::optional<FlowedPose> flow_joints(const Pose& pose, const Patch& before, const Patch& now,
                                      const JointLayout& layout = {});

// How the body as a whole has moved between two poses. Nothing if they share too few joints.
std::optional<Point> body_shift(const Pose& before, const Pose& now);

}  // namespace followspot
