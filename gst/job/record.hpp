#pragma once

#include "job/jobs.hpp"
#include "job/launch.hpp"

namespace followspot {

// Runs a camera until an interrupt. Throws if it refuses the login from the start, or if a file cannot be
// written.
void record(const Job& job, const RunOptions& options);

// Leaves any password out.
Launch describe_recording(const Job& job, const RunOptions& options);

}  // namespace followspot
