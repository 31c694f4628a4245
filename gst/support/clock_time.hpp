#pragma once

#include <gst/gst.h>

#include "core/time.hpp"

namespace followspot {

// Nothing for GST_CLOCK_TIME_NONE.
inline std::optional<Time> known_time(GstClockTime time) {
  return GST_CLOCK_TIME_IS_VALID(time) ? std::optional(Time(time)) : std::nullopt;
}

}  // namespace followspot
