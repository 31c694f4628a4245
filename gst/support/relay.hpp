#pragma once

#include <gst/gst.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace followspot {

// Finishes and pushes an element's pictures, in order, on a thread of its own. As with a queue, a picture
// never waits for later ones, so it can stall no pipeline that would otherwise run.
class Relay {
 public:
  using Leg = std::packaged_task<GstFlowReturn()>;

  explicit Relay(GstElement* element);

  // Waits until fewer than `limit` are unfinished. If one has failed, it gives that result instead, once: the
  // legs after a failure are dropped.
  GstFlowReturn add(Leg leg, size_t limit);

  // Waits until all are finished, which is soon while the source pad flushes.
  void drain();
  // Also forgets any failure.
  void restart();

 private:
  void run(const std::stop_token& stop);

  GstElement* element_;
  std::mutex mutex_;      // guards the next two; no leg runs while it is held
  std::deque<Leg> legs_;  // the one that runs stays at the front
  GstFlowReturn flow_ = GST_FLOW_OK;
  std::condition_variable_any changed_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace followspot
