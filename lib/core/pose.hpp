#pragma once

#include <array>

#include "core/box.hpp"
#include "followspot/pose.hpp"

namespace followspot {

inline constexpr std::array<const char*, coco_joint_count> coco_joint_names{
    "nose",           "left_eye",   "right_eye",   "left_ear",   "right_ear",   "left_shoulder",
    "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_hip",
    "right_hip",      "left_knee",  "right_knee",  "left_ankle", "right_ankle"};

// The same COCO joint on the other side of the body.
constexpr int opposite_joint(int index) {
  return index == joint::nose ? index : index + (index % 2 ? 1 : -1);
}

// A mirror image also swaps the left and right joints of `layout`, all of which the pose must have.
Pose transformed(const Pose& pose, const Affine& new_from_old, const JointLayout& layout = {});

// The pose, moved as far as the centre of a box has.
Pose carried(const Pose& pose, const Box& from, const Box& to);

// Both are of one layout.
Pose lerp(const Pose& a, const Pose& b, float t);

// Of COCO's joints.
float mean_confidence(const Pose& pose);

// The smallest box around COCO's joints that are `wanted`. All zero if none is.
Box extent(const Pose& pose, bool (*wanted)(const Joint&));

// What a top-down network looks at: the box with a margin, widened to `aspect` (width over height).
Box pose_crop(const Box& box, float aspect);

// COCO's joints of each pose, one pose after the other, as a network takes them.
std::vector<Joint> stacked(std::span<const Pose> poses);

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
