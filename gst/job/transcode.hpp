#pragma once

#include "job/jobs.hpp"
#include "job/launch.hpp"
#include "job/observer.hpp"

namespace followspot {

// Runs a file to its end. Throws unless all of it was done; what was done of a damaged file, or before a
// stop, stays under partial names.
void transcode(const Job& job, const RunOptions& options, Observer& observer);

Launch describe_transcode(const Job& job, const RunOptions& options);

}  // namespace followspot
