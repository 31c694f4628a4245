#pragma once

#include <gst/pose/gstposemeta.h>

#include <vector>

#include "core/frame.hpp"

// The project's own view of the meta, which is not installed: it is a Frame.
struct GstPoseMeta {
  GstMeta meta;
  followspot::Frame frame;
};

namespace followspot {

inline Frame& add_frame(GstBuffer* buffer, Frame frame = {}) {
  auto* meta = reinterpret_cast<GstPoseMeta*>(gst_buffer_add_meta(buffer, GST_POSE_META_INFO, nullptr));
  return meta->frame = std::move(frame);
}

// One for each stream that the buffer shows.
inline std::vector<Frame*> frames_of(GstBuffer* buffer) {
  std::vector<Frame*> frames;
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer, &state, GST_POSE_META_API_TYPE)) {
    frames.push_back(&reinterpret_cast<GstPoseMeta*>(meta)->frame);
  }
  return frames;
}

inline void remove_frames(GstBuffer* buffer) {
  while (GstPoseMeta* meta = gst_buffer_get_pose_meta(buffer)) gst_buffer_remove_meta(buffer, &meta->meta);
}

}  // namespace followspot
