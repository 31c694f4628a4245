#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "core/timestamps.hpp"

namespace followspot {

// Puts a camera's frames on the pipeline's clock. They keep the camera's spacing where they can, but always
// rise, are never older on arrival than `latency`, and are eased back if they run ahead of the clock. That
// covers outages, drift and a camera whose clock jumps.
class Restamper {
 public:
  explicit Restamper(Time latency) : latency_(latency) {}

  // The next stamp comes from another connection.
  void restart() { last_stamp_.reset(); }

  Time place(std::optional<Time> stamp, Time now) {
    using namespace std::chrono_literals;
    Time time = now - latency_;
    if (const auto step = step_between(std::exchange(last_stamp_, stamp), stamp)) {
      const Time latest = std::max(now, last_ + std::min<Time>(*step / 2, 20ms));
      time = std::clamp(last_ + *step, time, latest);
    }
    return last_ = std::max(time, last_ + 1ms);
  }

 private:
  Time latency_;
  Time last_{0};
  std::optional<Time> last_stamp_;
};

}  // namespace followspot
