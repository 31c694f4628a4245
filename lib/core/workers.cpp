#include "core/workers.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace followspot {
namespace {

class Pool {
 public:
  Pool() {
    for (int i = 0; i < core_count(); ++i) std::thread([this] { work(); }).detach();
  }

  std::vector<std::future<void>> submit(const Jobs& jobs) {
    std::vector<std::future<void>> results;
    results.reserve(jobs.size());
    const std::scoped_lock lock(mutex_);
    for (const auto& job : jobs) results.push_back(tasks_.emplace_back(std::cref(job)).get_future());
    wake_.notify_all();
    return results;
  }

 private:
  [[noreturn]] void work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [this] { return !tasks_.empty(); });
      auto task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;  // guards tasks_
  std::condition_variable wake_;
  std::deque<std::packaged_task<void()>> tasks_;
};

Pool& pool() {
  // Never destroyed: the runtimes' thread-local state cannot be torn down safely while the process exits.
  static Pool& pool = *new Pool;
  return pool;
}

}  // namespace

int core_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void run_on_workers(const Jobs& jobs) {
  auto results = pool().submit(jobs);
  for (auto& result : results) result.wait();
  for (auto& result : results) result.get();
}

AsyncJob::AsyncJob(std::function<void()> job)
    : job_{std::move(job)}, result_(std::move(pool().submit(job_).front())) {}

AsyncJob::~AsyncJob() {
  if (result_.valid()) result_.wait();
}

void add_batches(Jobs& jobs, int count, int limit, const std::function<void(int, int)>& batch) {
  static const int cores = core_count();
  // Only a GPU takes large batches, and it gains nothing from splitting them.
  const int size = limit > 16 ? limit : std::min((count + cores - 1) / cores, limit);
  for (int begin = 0; begin < count; begin += size)
    jobs.emplace_back([=] { batch(begin, std::min(begin + size, count)); });
}

}  // namespace followspot
