#include "elements/zones/ticker.hpp"

#include <condition_variable>
#include <mutex>

#include "support/guard.hpp"

namespace followspot {
namespace {

constexpr auto interval = std::chrono::milliseconds(250);

// Whether to go on.
bool take_turn(GstPad* sink, const std::function<void()>& tick) {
  GstElement* element = GST_PAD_PARENT(sink);
  GstState state = GST_STATE_NULL;
  gst_element_get_state(element, &state, nullptr, 0);
  // Whoever holds the lock is bringing a buffer or stopping the element, so the turn is not needed.
  if (state != GST_STATE_PLAYING || !GST_PAD_STREAM_TRYLOCK(sink)) return true;
  const bool succeeded = guard(element, false, [&] { return tick(), true; });
  GST_PAD_STREAM_UNLOCK(sink);
  return succeeded;
}

}  // namespace

Ticker::Ticker(GstPad* sink, std::function<void()> tick)
    : thread_([sink, tick = std::move(tick)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any stopped;
        while (!stopped.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); }) &&
               take_turn(sink, tick)) {
        }
      }) {}

}  // namespace followspot
