#pragma once

#include <optional>
#include <string>

#include "support/owned.hpp"

namespace followspot {

// One attempt to send a stream to a receiver. It is a pipeline of its own, so that its errors, its delays and
// its address never reach the application's.
class Transmission {
 public:
  // Throws if GStreamer has no sink for the address.
  static void require_sink_for(const std::string& uri);

  Transmission(const std::string& uri, GstCaps* caps);
  ~Transmission();
  Transmission(const Transmission&) = delete;
  Transmission& operator=(const Transmission&) = delete;

  // Never waits. Gives the reason once the connection is of no more use.
  std::optional<std::string> send(GstBuffer* buffer, GstCaps* caps);
  // Whether the receiver has taken some of the stream.
  bool is_up() const;
  // Waits a few seconds for the rest to go out. Returns whether it did.
  bool finish();

 private:
  guint64 waiting(const char* property) const;

  Owned<GstElement> pipeline_, source_;
  std::optional<GstClockTime> origin_;  // of the timestamps
  guint64 sent_ = 0;                    // buffers
};

}  // namespace followspot
