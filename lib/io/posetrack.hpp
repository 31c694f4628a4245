#pragma once

#include <filesystem>
#include <map>

#include "core/frame.hpp"
#include "core/polygon.hpp"

namespace followspot {

// PoseTrack keeps COCO's order of joints, but has these two in the places of the eyes, and scores no ears.
namespace joint {
inline constexpr int head_bottom = left_eye, head_top = right_eye;
}  // namespace joint

// Estimates the head's two joints, and puts those that are not visible at 0, 0, which stands for absent.
Pose posetrack_from_coco(const Pose& pose);
// Has no eyes.
Pose coco_from_posetrack(Pose pose);

// One video's labels or results.
struct PoseTrackVideo {
  struct Annotation {
    Person person;  // with COCO's joints
    Pose joints{};  // PoseTrack's
    Box head;       // of ground truth; otherwise without area
  };

  struct Image {
    bool labelled = true;
    int width = 0, height = 0;  // 0 if unknown
    std::string file;           // below the data set's folder
    std::vector<Polygon> ignored;
    std::vector<Annotation> people;
    std::optional<Time> time;
  };

  std::string name;
  int64_t length = 0;               // in frames
  std::map<int64_t, Image> images;  // by frame, from 0
};

// Reads all that a PoseTrackReader gives.
PoseTrackVideo read_posetrack(const std::filesystem::path& path);

// Reads a track file of any format.
PoseTrackVideo read_as_posetrack(const std::filesystem::path& path);

// Tells by the file's first bytes.
bool looks_like_posetrack(const std::filesystem::path& path);

}  // namespace followspot
