#include "image/slices.hpp"

#include <cstdlib>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>

namespace followspot {
namespace {

constexpr double pixels_worth_a_thread = 4e6;

bool has_second_core() {
  const char* limit = std::getenv("FOLLOWSPOT_THREADS");
  return std::thread::hardware_concurrency() > 1 && !(limit && std::string_view(limit) == "1");
}

// A task that another thread runs, unless it is withdrawn before that has begun.
class Offer {
 public:
  explicit Offer(std::function<void()> task) {
    shared_->task = std::move(task);
    std::thread([shared = shared_] {
      const std::scoped_lock lock(shared->mutex);
      try {
        if (shared->task) shared->task();
      } catch (...) {
        shared->failure = std::current_exception();
      }
    }).detach();
  }
  ~Offer() { withdraw(); }
  Offer(const Offer&) = delete;
  Offer& operator=(const Offer&) = delete;

  // Waits if the task is running. Returns what it threw.
  std::exception_ptr withdraw() {
    const std::scoped_lock lock(shared_->mutex);
    shared_->task = nullptr;
    return shared_->failure;
  }

 private:
  struct Shared {
    std::mutex mutex;  // guards the rest, and is held while the task runs
    std::function<void()> task;
    std::exception_ptr failure;
  };

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace

void work_in_slices(int height, double pixels, const std::function<void(Slices&)>& work) {
  static const bool can_share = has_second_core();
  Slices slices(height);
  if (pixels < pixels_worth_a_thread || !can_share) return work(slices);
  Offer offer([&] { work(slices); });
  work(slices);
  if (const std::exception_ptr failure = offer.withdraw()) std::rethrow_exception(failure);
}

}  // namespace followspot
