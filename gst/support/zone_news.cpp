#include "support/zone_news.hpp"

#include "core/text.hpp"

namespace followspot {
namespace {

// Sets a field to a list with one structure for each item.
void set_list(GstStructure* fields, const char* name, const auto& items, auto to_structure) {
  GValue list = G_VALUE_INIT;
  gst_value_array_init(&list, items.size());
  for (const auto& item : items) {
    GValue value = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&value, GST_TYPE_STRUCTURE), to_structure(item));
    gst_value_array_append_and_take_value(&list, &value);
  }
  gst_structure_take_value(fields, name, &list);
}

std::vector<const GstStructure*> list_of(const GstStructure* fields, const char* name) {
  std::vector<const GstStructure*> items;
  const GValue* list = gst_structure_get_value(fields, name);
  for (guint i = 0; list && i < gst_value_array_get_size(list); ++i)
    items.push_back(gst_value_get_structure(gst_value_array_get_value(list, i)));
  return items;
}

std::string text_of(const GstStructure* fields, const char* name) {
  const char* text = gst_structure_get_string(fields, name);
  return text ? text : "";
}

int64_t number_of(const GstStructure* fields, const char* name) {
  gint64 number = 0;
  gst_structure_get_int64(fields, name, &number);
  return number;
}

}  // namespace

Owned<GstEvent> ZoneNews::to_event() const {
  GstStructure* fields = gst_structure_new(
      event_name, "stream", G_TYPE_STRING, stream.c_str(), "waiting", G_TYPE_INT64, gint64(waiting),
      "zones-file", G_TYPE_STRING, or_null(zones_file), "problem", G_TYPE_STRING, or_null(problem), nullptr);
  set_list(fields, "events", events, [](const std::string& json) {
    return gst_structure_new("event", "json", G_TYPE_STRING, json.c_str(), nullptr);
  });
  set_list(fields, "zones", counts.zones, [](const Counts::OfZone& zone) {
    return gst_structure_new("zone", "name", G_TYPE_STRING, zone.name.c_str(), "inside", G_TYPE_INT64,
                             gint64(zone.inside), nullptr);
  });
  set_list(fields, "lines", counts.lines, [](const Counts::OfLine& line) {
    return gst_structure_new("line", "name", G_TYPE_STRING, line.name.c_str(), "in", G_TYPE_INT64,
                             gint64(line.in), "out", G_TYPE_INT64, gint64(line.out), nullptr);
  });
  return adopt(gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, fields));
}

std::optional<ZoneNews> ZoneNews::from_event(GstEvent* event) {
  if (!gst_event_has_name(event, event_name)) return std::nullopt;
  const GstStructure* fields = gst_event_get_structure(event);
  ZoneNews news{.stream = text_of(fields, "stream"),
                .waiting = number_of(fields, "waiting"),
                .zones_file = text_of(fields, "zones-file"),
                .problem = text_of(fields, "problem")};
  for (const GstStructure* item : list_of(fields, "events")) news.events.push_back(text_of(item, "json"));
  for (const GstStructure* zone : list_of(fields, "zones"))
    news.counts.zones.push_back({text_of(zone, "name"), number_of(zone, "inside")});
  for (const GstStructure* line : list_of(fields, "lines"))
    news.counts.lines.push_back({text_of(line, "name"), number_of(line, "in"), number_of(line, "out")});
  return news;
}

}  // namespace followspot
