#pragma once

#include "followspot/embedder.hpp"
#include "followspot/finder.hpp"
#include "io/sequence.hpp"

// Runs the product's own networks over the tracker's training data, which comes without joints or embeddings.
namespace followspot {

// What posedetect and reidembed make of a sequence's video or images, but with everyone embedded. A `cache`
// folder, if given, keeps the result for the next training.
std::vector<Frame> perceive(const Sequence& sequence, const FinderOptions& finder,
                            const EmbedderOptions& embedder, const std::filesystem::path& cache);

// Leaves only the embeddings that reidembed would have made.
void keep_sampled_embeddings(std::vector<Frame>& frames);

}  // namespace followspot
