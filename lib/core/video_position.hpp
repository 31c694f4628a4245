#pragma once

#include <cstdint>

#include "core/time.hpp"

namespace followspot {

// Where a frame stands in its video.
struct VideoPosition {
  int64_t number = 0;  // from 0
  Time time{0};        // stream time, which may start anywhere
  Time elapsed{0};     // since frame 0
  Time duration{0};
};

}  // namespace followspot
