#pragma once

#include <functional>

#include "followspot/frame.hpp"

namespace [[gnu::visibility("default")]] followspot {

// Keeps a live stream up to date, by skipping the frames that there is no time to analyse. The pacers of one
// process share its cores fairly.
class LivePacer {
 public:
  // `latency` is the delay that analysis may add.
  explicit LivePacer(Time latency);
  LivePacer(LivePacer&&) noexcept;
  LivePacer& operator=(LivePacer&&) noexcept;
  ~LivePacer();

  // Call this for every frame, with how late it has come and the time between frames. Calls `analyse` and
  // returns true, unless the frame is to be skipped.
  bool analyse_if_time(Time lateness, Time step, const std::function<void()>& analyse);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace followspot
