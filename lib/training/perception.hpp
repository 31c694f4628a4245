#pragma once

#include "detection/pose_finder.hpp"
#include "formats/sequence.hpp"
#include "reid/appearance_sampler.hpp"
#include "training/reid_training.hpp"

// Runs the product's own networks over training data, which comes without joints or embeddings.
namespace followspot {

// What posedetect and reidembed make of a sequence's video or images, but with everyone embedded. A `cache`
// folder, if given, keeps the result for the next training.
std::vector<Frame> perceive(const Sequence& sequence, const FinderOptions& finder,
                            const SamplerOptions& sampler, const std::filesystem::path& cache);

// Leaves only the embeddings that reidembed would have made.
void keep_sampled_embeddings(std::vector<Frame>& frames);

PoseLabeller pose_labeller(const FinderOptions& options);

// Reads the crops of Market-1501's training split, or of any folder whose names begin PERSON_cCAMERA. The
// second result has the last `held_out` people. Without `both`, the first is left empty.
std::pair<ReidCrops, ReidCrops> read_market(const std::filesystem::path& folder, int held_out,
                                            const PoseLabeller& label, bool both = true);

}  // namespace followspot
