#pragma once

#include <filesystem>
#include <map>

#include "core/frame.hpp"
#include "core/polygon.hpp"

// The ground truth of data sets, as lib/io reads it and lib/evaluation scores against it.
namespace followspot {

// A labelled video of a data set. Each list of frames is either empty or has every frame, stamped and sized.
struct Sequence {
  std::string name;  // of its folder or file
  double rate = 30;
  int width = 0, height = 0;  // 0 if unknown, as in PoseTrack

  // The length was not stated, so the video may go on after the last frame with labels.
  bool open_ended = false;

  // The people who count. Ids are from 1, and `score` is how much of the person is visible.
  std::vector<Frame> truth;
  // The other labels. `score` is 1 for a distractor, which a tracker may follow without blame, or else 0.
  std::vector<Frame> ignored;
  std::vector<Frame> detections;

  std::vector<std::filesystem::path> images;  // one for each frame, or none
  std::filesystem::path video;                // empty for none

  // PoseTrack leaves many frames without labels. Their `truth` is empty, and its state is `skipped`.
  bool labelled(size_t frame) const { return truth[frame].state != FrameState::skipped; }
};

// One frame of a sequence's `truth` and `ignored`.
struct Labels {
  bool labelled = true;
  std::vector<Person> truth, ignored;
};

// One PoseTrack video's labels or results.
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

}  // namespace followspot
