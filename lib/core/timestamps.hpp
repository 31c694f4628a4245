#pragma once

#include "core/time.hpp"

// What counts as a bad timestamp, and what takes its place.
namespace followspot {

// The time from one timestamp to the next. There is none if either is missing, or if the second repeats the
// first or goes back.
constexpr std::optional<Time> step_between(std::optional<Time> last, std::optional<Time> stamp) {
  return last && stamp > last ? std::optional(*stamp - *last) : std::nullopt;
}

// A frame's time: its own timestamp where that is a step on from the last frame's time, and else `usual_step`
// after it.
constexpr Time repaired_time(std::optional<Time> last, std::optional<Time> stamp, Time usual_step) {
  return last ? *last + step_between(last, stamp).value_or(usual_step) : stamp.value_or(Time(0));
}

}  // namespace followspot
