#pragma once

#include <chrono>
#include <list>
#include <mutex>

namespace followspot {

// Shares the networks fairly between live streams. Nobody waits: a stream that gets no turn skips its frame.
class Turns {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Turns(int at_once) : free_(at_once) {}

  // One stream's place in the queue.
  class Place {
   public:
    explicit Place(Turns& turns);
    ~Place();
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;

    // True if a turn is free that no stream has waited longer for.
    bool try_take(Clock::time_point now = Clock::now());
    void give_back();

   private:
    Turns& turns_;
    bool holding_ = false;
    Clock::time_point served_, refused_;
  };

 private:
  std::mutex mutex_;  // guards these, and every Place's fields
  int free_;
  std::list<Place*> places_;
};

}  // namespace followspot
