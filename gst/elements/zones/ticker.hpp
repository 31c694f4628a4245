#pragma once

#include <gst/gst.h>

#include <functional>
#include <thread>

namespace followspot {

// Gives an element a few turns a second while it plays, even if no buffer comes. `tick` runs with the sink
// pad's stream lock held, like everything else that a Filter does, and what it throws is an error on the bus.
class Ticker {
 public:
  Ticker(GstPad* sink, std::function<void()> tick);

 private:
  std::jthread thread_;
};

}  // namespace followspot
