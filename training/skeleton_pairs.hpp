#pragma once

#include <random>
#include <span>

#include "tracking/deepsort/body_graph.hpp"
#include "training/pose_clips.hpp"

// The skeleton network's samples: one person in adjacent frames, against two people in one frame.
namespace followspot {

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
