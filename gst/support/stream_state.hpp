#pragma once

#include <gst/base/base.h>
#include <gst/video/video.h>

#include <atomic>

#include "core/frame.hpp"
#include "support/frame_counter.hpp"

namespace followspot {

// What caps, tags and timestamps say about the video that is flowing. Belongs to the streaming thread.
class StreamState {
 public:
  explicit StreamState(GstBaseTransform* element);

  const GstVideoInfo& info() const { return info_; }
  // The frame rate's, or a thirtieth of a second where there is none.
  Time frame_duration() const;

  // Undoes the image-orientation tag.
  Affine upright_from_buffer() const;
  // The same, and widens or narrows the pixels to squares.
  Affine view_from_buffer() const;

  // Asks whether upstream can seek, as in a file.
  bool is_seekable() const;
  bool is_live() const { return live_; }
  // On a live source, how much later the current buffer has come than upstream's latency promised.
  Time lateness() const;
  // How long after that promise the sinks show a buffer. It is not positive unless one synchronises.
  Time time_until_shown() const { return pipeline_latency_.load() - upstream_latency_; }

  // The current buffer's. Its time is stream time, continued at the frame rate where timestamps are missing.
  const Stamp& stamp() const { return stamp_; }
  const FrameCounter& counter() const { return counter_; }

  // From any thread.
  void set_pipeline_latency(Time latency) { pipeline_latency_ = latency; }
  void set_caps(GstCaps* caps);
  void observe(GstEvent* event);
  void observe(GstBuffer* buffer);

 private:
  void ask_upstream();
  std::optional<Time> age() const;

  GstBaseTransform* element_;
  GstVideoInfo info_{};
  GstVideoOrientationMethod orientation_ = GST_VIDEO_ORIENTATION_IDENTITY;
  bool asked_upstream_ = false, live_ = false, camera_ = false;
  Time upstream_latency_{0};
  std::atomic<Time> pipeline_latency_{Time(0)};
  GstClockTime running_time_ = GST_CLOCK_TIME_NONE;
  FrameCounter counter_;
  Stamp stamp_;
};

}  // namespace followspot
