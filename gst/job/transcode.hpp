#pragma once

#include "job/jobs.hpp"
#include "job/launch.hpp"

namespace followspot {

// Runs a file to its end. Throws unless all of it was done; what was done of a damaged file, or before an
// interrupt, stays under partial names.
void transcode(const Job& job, const RunOptions& options);

Launch describe_transcode(const Job& job, const RunOptions& options);

}  // namespace followspot
