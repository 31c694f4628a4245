#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "core/time.hpp"
#include "support/owned.hpp"

namespace followspot {

// Makes one unbroken track of a camera's sound. A muxer waits for all its tracks, so this one keeps up with
// the picture: where the camera's sound is missing, it has silence.
class SoundTrack {
 public:
  static constexpr const char* caps =
      "audio/x-raw,format=S16LE,layout=interleaved,rate=48000,channels=2,channel-mask=(bitmask)0x3";

  // Samples that are stamped in running time. From any thread.
  void add(Owned<GstBuffer> samples);
  // What goes before a frame with this time.
  std::vector<Owned<GstBuffer>> take(Time frame_time);

 private:
  void fill_until(Time time, std::vector<Owned<GstBuffer>>& track);
  void append(Owned<GstBuffer> samples, std::vector<Owned<GstBuffer>>& track);
  Time end() const;

  std::mutex mutex_;  // guards waiting_
  std::deque<Owned<GstBuffer>> waiting_;

  // These belong to whoever takes.
  std::optional<Time> start_;  // of the stretch without a break
  int64_t count_ = 0;          // of its samples
};

}  // namespace followspot
