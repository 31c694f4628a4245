#pragma once

#include "core/error.hpp"
#include "testing/harness.hpp"

namespace followspot {

// A harness around a poseserver, on a free port of 127.0.0.1.
class Served : public Harness {
 public:
  explicit Served(const std::string& properties = "",
                  const std::string& caps = "video/x-raw,format=I420,width=1280,height=720,framerate=30/1")
      : Harness("poseserver port=0 " + properties, caps) {
    // The harness had no bus when it first started.
    gst_element_set_state(get()->element, GST_STATE_READY);
    gst_element_set_state(get()->element, GST_STATE_PLAYING);
    const auto message = pop_message(GST_MESSAGE_ELEMENT);
    if (!message) throw Error("the server did not say where it listens");
    gst_structure_get_int(gst_message_get_structure(message.get()), "port", &port);
  }

  // What leaves the element for a frame.
  Frame pass(const Frame& frame) const {
    push(frame);
    return pull_frames().at(0);
  }

  int port = 0;
};

// Tries until it is true, for as long as a very busy machine may need.
bool eventually(auto&& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    g_usleep(20'000);
  }
  return true;
}

}  // namespace followspot
