#pragma once

#include <filesystem>
#include <random>
#include <span>

#include "scene/frame.hpp"
#include "skeleton/body_graph.hpp"

// The skeleton network's samples: one person in adjacent frames, against two people in one frame.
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

// It points into the clips.
struct Triplet {
  const Person *person, *next;  // the same one, a frame later
  std::vector<const Person*> others;
};

// One for each person who is also in the next frame, and not alone in their own.
std::vector<Triplet> triplets_of(std::span<const PoseClip> clips);

// The person, the same one later and someone else, as a pose network and a detector might have seen them.
std::array<Body, 3> draw_bodies(const Triplet& triplet, std::mt19937& random);

}  // namespace followspot
