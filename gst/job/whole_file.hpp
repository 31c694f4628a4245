#pragma once

#include "job/jobs.hpp"
#include "job/observer.hpp"

namespace followspot {

// Whether the job is done in two passes, with `--lookahead all`.
bool links_whole_file(const Job& job);

// Tracks each file, decides who is who in all of them together, and then writes their outputs. Throws unless
// all of it was done.
void transcode_linked(std::span<const Job> jobs, Observer& observer);

}  // namespace followspot
