#pragma once

#include "core/labels.hpp"

namespace followspot {

// Reads a MOTChallenge folder (seqinfo.ini, gt/gt.txt, det/det.txt, img1/ and video.mp4, of which the first
// or one of the next two must be there), a PoseTrack .json file, or any track file as the truth.
Sequence read_sequence(const std::filesystem::path& path);

std::string sequence_name(const std::filesystem::path& path);

// The sequences at or below `path`, in order of their paths. Throws if there is none.
std::vector<std::filesystem::path> find_sequences(const std::filesystem::path& path);

}  // namespace followspot
