#pragma once

#include <gst/video/video.h>

#include "render/rasteriser.hpp"
#include "support/picture_pool.hpp"
#include "support/stream_state.hpp"

// The three ways in which graphics leave an element.
namespace followspot {

// Into the buffer's own pixels.
void burn_in(const Drawing& drawing, GstBuffer* buffer, const StreamState& stream);

// As an overlay composition, on top of any that the buffer has.
void attach_composition(const Drawing& drawing, GstBuffer* buffer, const StreamState& stream);

// Alone, in BGRA buffers of their own.
class KeyOutput {
 public:
  // The caps of the key for some caps of the video, and the reverse.
  static Owned<GstCaps> key_caps(const GstCaps* video);
  static Owned<GstCaps> video_caps(const GstCaps* key);

  explicit KeyOutput(GstCaps* caps) : pool_(caps) {}

  // The new buffer has the times, flags and metadata of `video`.
  Owned<GstBuffer> render(const Drawing& drawing, GstBuffer* video, const StreamState& stream, Alpha alpha);

 private:
  PicturePool pool_;
};

}  // namespace followspot
