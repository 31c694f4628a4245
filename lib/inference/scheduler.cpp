#include "inference/scheduler.hpp"

#include <uv.h>

#include <algorithm>
#include <charconv>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

constexpr int max_threads = 1024;

class Pool {
 public:
  Pool() {
    for (int i = core_count(); i > 0; --i) std::thread([this] { work(); }).detach();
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
  const char* setting = std::getenv("FOLLOWSPOT_THREADS");
  const std::string text = setting ? setting : "";
  if (text.empty()) return int(uv_available_parallelism());  // within the affinity and a cgroup's quota
  int count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1 || count > max_threads) {
    throw Error("FOLLOWSPOT_THREADS is {}, but must be a whole number from 1 to {}", excerpt(text),
                max_threads);
  }
  return count;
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

FairSemaphore& live_permits() {
  // More than one for each core, so that cameras whose frames come together leave no core idle.
  static FairSemaphore& permits = *new FairSemaphore(2 * core_count());
  return permits;
}

void add_batches(Jobs& jobs, int count, int limit, const std::function<void(int, int)>& batch) {
  static const int cores = core_count();
  // Only a GPU takes large batches, and it gains nothing from splitting them.
  const int size = limit > 16 ? limit : std::min((count + cores - 1) / cores, limit);
  for (int begin = 0; begin < count; begin += size)
    jobs.emplace_back([=] { batch(begin, std::min(begin + size, count)); });
}

}  // namespace followspot
