#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "core/affine.hpp"

namespace followspot {

// COCO's joints, in COCO's order. Left and right are the person's own.
namespace joint {
enum Index : int {
  nose,
  left_eye,
  right_eye,
  left_ear,
  right_ear,
  left_shoulder,
  right_shoulder,
  left_elbow,
  right_elbow,
  left_wrist,
  right_wrist,
  left_hip,
  right_hip,
  left_knee,
  right_knee,
  left_ankle,
  right_ankle,
};
}  // namespace joint

inline constexpr int joint_count = 17;

inline constexpr std::array<std::string_view, joint_count> joint_names{
    "nose",           "left_eye",   "right_eye",   "left_ear",   "right_ear",   "left_shoulder",
    "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_hip",
    "right_hip",      "left_knee",  "right_knee",  "left_ankle", "right_ankle"};

// The same joint on the other side of the body.
constexpr int opposite_joint(int index) {
  return index == joint::nose ? index : index + (index % 2 ? 1 : -1);
}

// Below this confidence a joint counts as not seen.
inline constexpr float visible_confidence = 0.3F;

struct Joint {
  float x = 0, y = 0, confidence = 0;

  Point point() const { return {x, y}; }
  bool visible() const { return confidence >= visible_confidence; }
  bool operator==(const Joint&) const = default;
};

using Pose = std::array<Joint, joint_count>;

// A mirror image also swaps the left and right joints.
Pose transformed(const Pose& pose, const Affine& new_from_old);

Pose lerp(const Pose& a, const Pose& b, float t);

float mean_confidence(const Pose& pose);

// The smallest box around the joints that are `wanted`. All zero if none is.
Box extent(const Pose& pose, bool (*wanted)(const Joint&));

// What a top-down network looks at: the box with a margin, widened to `aspect` (width over height).
Box pose_crop(const Box& box, float aspect);

// COCO's object keypoint similarity, averaged over three sets of joints. A joint that only one of the poses
// shows scores zero.
struct Oks {
  float shared = 0;  // over the joints visible in both
  float first = 0;   // over those visible in the first
  float second = 0;  // over those visible in the second
};

// `box` is the person's, and sets the scale.
Oks oks(const Pose& first, const Pose& second, const Box& box);

}  // namespace followspot
