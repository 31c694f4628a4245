#pragma once

#include <functional>

namespace followspot {

// The cores that this process may use.
int core_count();

// Runs job(0) ... job(count - 1), in that order of starting, on the process's one pool of a thread per core.
// Small networks scale badly over threads, so each job runs a whole network on one. Returns when all have
// ended, and rethrows the first exception. A job must not call this again.
void run_on_workers(int count, const std::function<void(int)>& job);

}  // namespace followspot
