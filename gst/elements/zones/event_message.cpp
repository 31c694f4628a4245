#include "elements/zones/event_message.hpp"

#include "io/event_file.hpp"
#include "io/value_text.hpp"

namespace followspot {

Owned<GstStructure> event_message(const Event& event) {
  auto message = adopt(
      gst_structure_new("followspot-event", "version", G_TYPE_INT, event_file_version, "type", G_TYPE_STRING,
                        name_of(event.type), "stream", G_TYPE_STRING, valid_utf8(event.stream).c_str(),
                        "frame", G_TYPE_INT64, gint64(event.stamp.number), "pts", G_TYPE_UINT64,
                        guint64(event.stamp.time.count()), "id", G_TYPE_UINT64, guint64(event.id), nullptr));
  const auto set_text = [&](const char* name, const std::string& text) {
    if (!text.empty())
      gst_structure_set(message.get(), name, G_TYPE_STRING, valid_utf8(text).c_str(), nullptr);
  };
  if (event.stamp.utc) set_text("utc", format_utc(*event.stamp.utc));
  set_text("timecode", event.stamp.timecode);
  set_text("name", event.name);
  set_text("zone", event.zone);
  if (event.direction) set_text("direction", name_of(*event.direction));
  if (event.seconds) gst_structure_set(message.get(), "seconds", G_TYPE_DOUBLE, *event.seconds, nullptr);
  if (event.new_id != 0)
    gst_structure_set(message.get(), "new_id", G_TYPE_UINT64, guint64(event.new_id), nullptr);
  set_text("key", event.key);
  set_text("json", event_json(event));
  return message;
}

}  // namespace followspot
