#pragma once

#include <functional>
#include <future>
#include <vector>

namespace followspot {

// The cores that this process may use.
int core_count();

using Jobs = std::vector<std::function<void()>>;

// Starts the jobs in order on the process's one pool of a thread per core.
// Small networks scale badly over threads, so each job runs a whole network on one. Returns when all have
// ended, and rethrows the first exception. A job must not call this again.
void run_on_workers(const Jobs& jobs);

// Runs one job on that pool without blocking the caller. The destructor waits for the job to end.
class AsyncJob {
 public:
  explicit AsyncJob(std::function<void()> job);
  ~AsyncJob();
  AsyncJob(const AsyncJob&) = delete;
  AsyncJob& operator=(const AsyncJob&) = delete;

  // Waits, and rethrows the job's exception.
  void finish() { result_.get(); }

 private:
  Jobs job_;
  std::future<void> result_;
};

// Adds jobs that call batch(begin, end) over `count` items: at most `limit` in each, and enough for every
// core.
void add_batches(Jobs& jobs, int count, int limit, const std::function<void(int, int)>& batch);

}  // namespace followspot
