#pragma once

#include "job/jobs.hpp"
#include "job/launch.hpp"
#include "job/observer.hpp"

namespace followspot {

// Runs a camera until it is stopped. Throws if it refuses the login from the start, or if a file cannot be
// written.
void record(const Job& job, const RunOptions& options, Observer& observer);

// Leaves any password out.
Launch describe_recording(const Job& job, const RunOptions& options, Observer& observer);

}  // namespace followspot
