#pragma once

#include <chrono>
#include <list>
#include <mutex>

namespace followspot {

// Limits how many live streams run their networks at once, and gives permits first to those that have gone
// longest without one. It never blocks: a stream that gets no permit skips its frame.
class FairSemaphore {
 public:
  using Clock = std::chrono::steady_clock;

  explicit FairSemaphore(int permits) : free_(permits) {}

  // One stream's handle on the semaphore. It holds at most one permit.
  class Client {
   public:
    explicit Client(FairSemaphore& semaphore);
    ~Client();
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    // Succeeds if a permit is left after setting one aside for each stream that has waited longer.
    bool try_acquire(Clock::time_point now = Clock::now());
    void release();

   private:
    FairSemaphore& semaphore_;
    bool holding_ = false;
    Clock::time_point served_, refused_;
  };

 private:
  std::mutex mutex_;  // guards these, and every Client's fields
  int free_;
  std::list<Client*> clients_;
};

}  // namespace followspot
