#pragma once

#include "core/labels.hpp"

namespace followspot {

// PoseTrack keeps COCO's order of joints, but has these two in the places of the eyes, and scores no ears.
namespace joint {
inline constexpr int head_bottom = left_eye, head_top = right_eye;
}  // namespace joint

// Estimates the head's two joints, and puts those that are not visible at 0, 0, which stands for absent.
Pose posetrack_from_coco(const Pose& pose);
// Has no eyes.
Pose coco_from_posetrack(Pose pose);

// Reads all that a PoseTrackReader gives.
PoseTrackVideo read_posetrack(const std::filesystem::path& path);

// Reads a track file of any format.
PoseTrackVideo read_as_posetrack(const std::filesystem::path& path);

// Tells by the file's first bytes.
bool looks_like_posetrack(const std::filesystem::path& path);

}  // namespace followspot
