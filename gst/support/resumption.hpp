#pragma once

#include <optional>

#include "core/video_position.hpp"
#include "support/owned.hpp"

// An event that says where the next frame stands in its video, from whoever has left out those before it.
namespace followspot {

inline constexpr const char* resumption_name = "followspot-resumption";

inline Owned<GstEvent> resumption_event(const VideoPosition& next) {
  return adopt(
      gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM,
                           gst_structure_new(resumption_name, "number", G_TYPE_INT64, next.number, "elapsed",
                                             G_TYPE_INT64, next.elapsed.count(), nullptr)));
}

inline std::optional<VideoPosition> resumption_in(GstEvent* event) {
  gint64 number = 0, elapsed = 0;
  if (!gst_event_has_name(event, resumption_name) ||
      !gst_structure_get(gst_event_get_structure(event), "number", G_TYPE_INT64, &number, "elapsed",
                         G_TYPE_INT64, &elapsed, nullptr)) {
    return std::nullopt;
  }
  return VideoPosition{.number = number, .elapsed = Time(elapsed)};
}

}  // namespace followspot
