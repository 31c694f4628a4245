#pragma once

#include <filesystem>

#include "core/frame.hpp"

namespace followspot {

struct PoseClip {
  std::string video;
  std::vector<std::vector<Person>> frames;  // each person has an id and a pose
};

// Reads the labelled poses at or below `path`: PoseTrack files, SoMoF's excerpts of them (NAME_in.json, with
// NAME_frames_in.json and perhaps NAME_out.json), or a track file.
std::vector<PoseClip> read_pose_clips(const std::filesystem::path& path);

// Moves the clips of every `nth` video, in order of their names, into the result. With 0, none.
std::vector<PoseClip> hold_out(std::vector<PoseClip>& clips, int nth);

}  // namespace followspot
