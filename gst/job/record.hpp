#pragma once

#include "job/jobs.hpp"
#include "job/observer.hpp"

namespace followspot {

// Runs a camera until it is stopped. Throws if it refuses the login from the start, or if a file cannot be
// written.
void record(const Job& job, Observer& observer);

}  // namespace followspot
