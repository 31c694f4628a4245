#include "support/analytics.hpp"

#include <gst/analytics/analytics.h>

#include "meta/pose_meta.hpp"

namespace followspot {
namespace {

std::vector<GstAnalyticsODMtd> detections_in(GstAnalyticsRelationMeta* meta) {
  std::vector<GstAnalyticsODMtd> detections;
  gpointer state = nullptr;
  GstAnalyticsODMtd detection;
  while (meta &&
         gst_analytics_relation_meta_iterate(meta, &state, gst_analytics_od_mtd_get_mtd_type(), &detection)) {
    detections.push_back(detection);
  }
  return detections;
}

bool is_tracked(const GstAnalyticsODMtd& detection) {
  gpointer state = nullptr;
  GstAnalyticsTrackingMtd tracking;
  return gst_analytics_relation_meta_get_direct_related(
      detection.meta, detection.id, GST_ANALYTICS_REL_TYPE_RELATE_TO,
      gst_analytics_tracking_mtd_get_mtd_type(), &state, &tracking);
}

void add(GstAnalyticsRelationMeta* meta, const Person& person, GstClockTime time) {
  const auto whole = [](float value) { return int(std::lround(value)); };
  const Box& box = person.box;
  GstAnalyticsODMtd detection;
  GstAnalyticsTrackingMtd tracking;
  gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_static_string("person"), whole(box.x),
                                         whole(box.y), whole(box.width), whole(box.height), person.score,
                                         &detection);
  gst_analytics_relation_meta_add_tracking_mtd(meta, person.id, time, &tracking);
  gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, detection.id, tracking.id);
}

}  // namespace

void mirror_to_analytics(GstBuffer* buffer) {
  std::vector<const Person*> tracked;
  for (const Frame* frame : frames_of(buffer)) {
    for (const Person& person : frame->people) {
      if (person.id) tracked.push_back(&person);
    }
  }
  if (tracked.empty()) return;

  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  const auto detections = detections_in(meta);
  if (std::ranges::any_of(detections, is_tracked)) return;
  if (meta && detections.empty()) {  // what a faulty copy left of the last mirror
    gst_buffer_remove_meta(buffer, reinterpret_cast<GstMeta*>(std::exchange(meta, nullptr)));
  }
  if (!meta) {
    // Its table of relations is copied whenever it grows, so a crowd gets its room at once.
    GstAnalyticsRelationMetaInitParams room{2 * tracked.size(), 256 * tracked.size()};
    meta = gst_buffer_add_analytics_relation_meta_full(buffer, &room);
  }
  for (const Person* person : tracked) add(meta, *person, GST_BUFFER_PTS(buffer));
}

std::vector<Person> people_from_analytics(GstBuffer* buffer) {
  std::vector<Person> people;
  for (const GstAnalyticsODMtd& detection : detections_in(gst_buffer_get_analytics_relation_meta(buffer))) {
    const char* label = g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&detection));
    if (!label || g_ascii_strcasecmp(label, "person") != 0) continue;
    int x = 0, y = 0, width = 0, height = 0;
    float score = 0;
    gst_analytics_od_mtd_get_location(&detection, &x, &y, &width, &height, &score);
    people.push_back({.box = {float(x), float(y), float(width), float(height)}, .score = score});
  }
  return people;
}

}  // namespace followspot
