#pragma once

#include <gst/gst.h>

#include <optional>
#include <string>

#include "support/owned.hpp"

namespace followspot {

// An operator's name for someone. It travels upstream to the tracker, as a click travels in a navigation
// event, so that the name stays with the person.
struct Naming {
  std::string run;  // of the frame in which the operator saw the id
  uint64_t id = 0;
  std::string name;    // empty to take it away
  std::string stream;  // of that frame, since in a mosaic the event reaches every stream's tracker

  static constexpr const char* event_name = "followspot-name";

  Owned<GstEvent> to_event() const {
    return adopt(gst_event_new_custom(
        GST_EVENT_CUSTOM_UPSTREAM,
        gst_structure_new(event_name, "run", G_TYPE_STRING, run.c_str(), "id", G_TYPE_UINT64, guint64(id),
                          "name", G_TYPE_STRING, name.c_str(), "stream", G_TYPE_STRING, stream.c_str(),
                          nullptr)));
  }

  // Nothing for any other event.
  static std::optional<Naming> from_event(GstEvent* event) {
    if (!gst_event_has_name(event, event_name)) return std::nullopt;
    const GstStructure* fields = gst_event_get_structure(event);
    const char *run = gst_structure_get_string(fields, "run"),
               *name = gst_structure_get_string(fields, "name");
    const char* stream = gst_structure_get_string(fields, "stream");
    guint64 id = 0;
    if (!run || !name || !stream || !gst_structure_get_uint64(fields, "id", &id)) return std::nullopt;
    return Naming{run, id, name, stream};
  }
};

}  // namespace followspot
