#include "run/playback.hpp"

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <iostream>

#include "base/error.hpp"

namespace followspot {
namespace {

std::atomic<int> caught_signal = 0;
std::atomic<std::time_t> caught_at = 0;

// Tools such as timeout send their signal twice in a row.
void note_signal(int number) {
  if (caught_signal.exchange(number) == 0) caught_at = std::time(nullptr);
  if (std::time(nullptr) > caught_at + 1) std::_Exit(128 + number);
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) (void)std::signal(number, note_signal);
}

int interrupt() { return caught_signal; }

void report(const std::string& label, const std::string& text) {
  std::cerr << std::format("{}followspot: {}: {}\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", label, text);
}

Playback::Playback(const Launch& launch) : pipeline_(launch.build()) {
  const auto count = [](GstPad*, GstPadProbeInfo*, gpointer frames) {
    ++*static_cast<std::atomic<int64_t>*>(frames);
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(sink_pad("video").get(), GST_PAD_PROBE_TYPE_BUFFER, count, &frames_, nullptr);
}

void Playback::start() {
  if (gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE) return;
  const auto error = adopt(gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), GST_MESSAGE_ERROR));
  throw Error("{}", error ? text_of(error.get()) : "the pipeline cannot start");
}

Owned<GstMessage> Playback::next_message() const {
  constexpr auto types =
      GstMessageType(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_ELEMENT | GST_MESSAGE_EOS);
  return adopt(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), 50 * GST_MSECOND, types));
}

// The source may be dead, so it is not asked. Each event waits for its branch, on a thread of its own.
void Playback::wind_up(const std::vector<std::string>& heads) {
  if (std::exchange(winding_up_, true)) return;
  const auto end = [](GstObject* pad, gpointer) { gst_pad_send_event(GST_PAD(pad), gst_event_new_eos()); };
  for (const std::string& name : heads) gst_object_call_async(GST_OBJECT(sink_pad(name).get()), end, nullptr);
}

void Playback::stop() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

}  // namespace followspot
