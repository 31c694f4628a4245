#pragma once

#include "training/clip.hpp"
#include "training/random.hpp"

// No data set has boxes, poses and pixels for many identities. These stand in for what a sequence lacks.
namespace followspot {

Box jittered(const Box& box, float spread, Random rng);

// The person in front who hides most of `box`, and how much.
std::pair<float, const Truth*> occluder(const Box& box, uint64_t id, const std::vector<Truth>& truth);
void add_scaled(Embedding& sum, const Embedding& part, float weight);

// One of the true people falls, or gets up, within the last `scored` frames.
void simulate_fall(Clip& clip, int scored, Random rng);

// Turns each frame's true people into what a detector would make of them: worst where they are hidden.
void simulate_detector(Clip& clip, Random rng);

// Gives the people an appearance: part the scene's, part their team's, part their own, drifting, and mixed
// with that of whoever stands in front. Only those who are marked with an embedding get one.
void simulate_embeddings(Clip& clip, int size, Random rng);

}  // namespace followspot
