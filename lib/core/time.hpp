#pragma once

#include "followspot/frame.hpp"

namespace followspot {

// Turns a stream's timestamps into seconds that always rise. A timestamp that repeats or goes back counts as
// one ordinary step, and those after it continue from there.
class Timeline {
 public:
  double advance(Time stamp) {
    if (last_stamp_) {
      if (stamp > *last_stamp_) step_ = stamp - *last_stamp_;
      now_ += step_;
    }
    last_stamp_ = stamp;
    return now();
  }

  double now() const { return to_seconds(now_); }
  double step() const { return to_seconds(step_); }

 private:
  std::optional<Time> last_stamp_;
  Time step_ = from_seconds(1.0 / 30);
  Time now_{0};
};

}  // namespace followspot
