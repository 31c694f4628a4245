#pragma once

#include <gst/gst.h>

#include <string>

#include "core/video_position.hpp"

namespace followspot {

// Works out where each buffer stands in its video, whatever was sought or dropped upstream. Counting is exact
// at any frame rate, so times decide only where frames are known to be missing. A further stream counts on.
class FrameCounter {
 public:
  explicit FrameCounter(GstPad* sink) : sink_(sink) {}

  // Serialised ones only.
  void observe(GstEvent* event);
  // `step` is the frame rate's. A camera's frames cannot come again, so they are counted as they arrive.
  void observe(GstBuffer* buffer, const GstSegment& segment, Time step, bool camera);

  const VideoPosition& position() const { return position_; }
  // A new segment has broken the stream without a flush, as at the end of a loop.
  bool jumped() const { return jumped_; }
  // The frame follows a seek, with or without a flush.
  bool sought() const { return sought_; }

 private:
  GstPad* sink_;
  VideoPosition position_{.number = -1};
  std::optional<VideoPosition> first_;  // of the stream that is flowing
  std::string stream_id_;
  bool flushed_ = false, new_segment_ = false;  // since the last buffer
  bool jumped_ = false, sought_ = false;
};

}  // namespace followspot
