#pragma once

#include "training/clip.hpp"
#include "training/random.hpp"

// No data set has boxes, poses and pixels for many identities. These stand in for what a sequence lacks.
namespace followspot {

Box jittered(const Box& box, float spread, Random rng);

// Turns each frame's true people into what a detector would make of them: worst where they are hidden.
void simulate_detector(Clip& clip, Random rng);

// Gives the people an appearance: part the scene's, part their team's, part their own, drifting, and mixed
// with that of whoever stands in front. Only those who are marked with an embedding get one.
void simulate_embeddings(Clip& clip, int size, Random rng);

}  // namespace followspot
