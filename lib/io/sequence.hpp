#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/frame.hpp"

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

// Reads a MOTChallenge folder (seqinfo.ini, gt/gt.txt, det/det.txt, img1/ and video.mp4, of which the first
// or one of the next two must be there), a PoseTrack .json file, or any track file as the truth.
Sequence read_sequence(const std::filesystem::path& path);

std::string sequence_name(const std::filesystem::path& path);

// The sequences at or below `path`, in order of their paths. Throws if there is none.
std::vector<std::filesystem::path> find_sequences(const std::filesystem::path& path);

}  // namespace followspot
