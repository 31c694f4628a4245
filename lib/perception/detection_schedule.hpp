#pragma once

#include <algorithm>

#include "core/time.hpp"

namespace followspot {

// Decides on which pictures the detector runs. It goes by their times alone, so it can be asked about
// pictures ahead while earlier ones are unfinished.
class DetectionSchedule {
 public:
  // From one run to the next, where pictures are `step` apart and `interval` is wanted. At least every other
  // picture is left out, unless they are too far apart for that.
  static Time period(Time interval, Time step) {
    return step > 1.9 * interval ? step : std::max(interval, 2 * step);
  }

  // Asked once for each picture. An interval of 0 makes every one due.
  bool is_due(Time interval, Time step) {
    if (since_last_ && (*since_last_ += step) + step / 2 <= period(interval, step)) return false;
    since_last_ = Time(0);
    return true;
  }

 private:
  std::optional<Time> since_last_;
};

}  // namespace followspot
