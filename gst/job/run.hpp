#pragma once

#include "job/jobs.hpp"
#include "job/observer.hpp"

// The way in: list_jobs() turns a request into jobs, and each is run on a thread of the caller's. Several may
// run at once.
namespace followspot {

// Runs a file to its end, or a camera until the observer wants it stopped. Several jobs are files that are
// linked `together`. Throws unless all of it was done.
void run(std::span<const Job> jobs, Observer& observer);

// The job's pipeline as a line for a shell, without any password. Empty if the job would be skipped.
std::string describe(const Job& job, Observer& observer);

}  // namespace followspot
