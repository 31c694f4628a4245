#include "support/analytics.hpp"

#include <gst/analytics/analytics.h>

#include "core/assignment.hpp"
#include "meta/pose_meta.hpp"

namespace followspot {
namespace {

using Meta = GstAnalyticsRelationMeta;

constexpr GstClockTime longest_absence = 2 * 3600 * GST_SECOND;  // more than any tracker's memory
constexpr float same_person_iou = 0.5F;

struct MirroredTrack {
  const Person* person;
  GstClockTime first_seen, last_seen;
};

struct PersonEntry {
  guint entry = 0;
  Box box;
  float score = 0;
  std::optional<GstAnalyticsTrackingMtd> tracking;
};

std::vector<GstAnalyticsMtd> entries_in(Meta* meta, GstAnalyticsMtdType type) {
  std::vector<GstAnalyticsMtd> entries;
  gpointer state = nullptr;
  for (GstAnalyticsMtd entry; meta && gst_analytics_relation_meta_iterate(meta, &state, type, &entry);)
    entries.push_back(entry);
  return entries;
}

std::vector<PersonEntry> people_in(Meta* meta) {
  std::vector<PersonEntry> people;
  for (const GstAnalyticsODMtd& entry : entries_in(meta, gst_analytics_od_mtd_get_mtd_type())) {
    const char* label = g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&entry));
    if (!label || g_ascii_strcasecmp(label, "person") != 0) continue;
    int x = 0, y = 0, width = 0, height = 0;
    PersonEntry& person = people.emplace_back(entry.id);
    gst_analytics_od_mtd_get_location(&entry, &x, &y, &width, &height, &person.score);
    person.box = {float(x), float(y), float(width), float(height)};
    gpointer state = nullptr;
    if (GstAnalyticsTrackingMtd tracking; gst_analytics_relation_meta_get_direct_related(
            meta, entry.id, GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_tracking_mtd_get_mtd_type(),
            &state, &tracking)) {
      person.tracking = tracking;
    }
  }
  return people;
}

// Entries cannot be removed one by one. So a meta that holds only people's tracks goes whole, and in any
// other their tracking entries are cut off from the detections. Returns those.
std::vector<GstAnalyticsTrackingMtd> withdraw_tracks(GstBuffer* buffer) {
  Meta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  if (!meta) return {};
  std::vector<GstAnalyticsTrackingMtd> withdrawn;
  for (const PersonEntry& person : people_in(meta)) {
    if (!person.tracking) continue;
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_NONE, person.entry,
                                             person.tracking->id);
    withdrawn.push_back(*person.tracking);
  }
  // A faulty copy leaves an entry without a type in each detection's place.
  const auto is_content = [](const GstAnalyticsMtd& entry) {
    const GstAnalyticsMtdType type = gst_analytics_mtd_get_mtd_type(&entry);
    return type != GST_ANALYTICS_MTD_TYPE_ANY && type != gst_analytics_tracking_mtd_get_mtd_type();
  };
  if (std::ranges::count_if(entries_in(meta, GST_ANALYTICS_MTD_TYPE_ANY), is_content) > std::ssize(withdrawn))
    return withdrawn;
  gst_buffer_remove_meta(buffer, reinterpret_cast<GstMeta*>(meta));
  return {};
}

Box in_whole_pixels(const Box& box) {
  return {std::round(box.x), std::round(box.y), std::round(box.width), std::round(box.height)};
}

// For each track, the entry of its detection: one that is there already, as an upstream detector's, or a new
// one.
std::vector<std::optional<guint>> place_detections(Meta* meta, const std::vector<MirroredTrack>& tracks) {
  const std::vector<PersonEntry> present = people_in(meta);
  const std::vector<int> matches = assign(int(tracks.size()), int(present.size()), [&](int track, int entry) {
    const Box box = in_whole_pixels(tracks[track].person->box);
    const float overlap = box == present[entry].box ? 1 : iou(box, present[entry].box);
    return overlap >= same_person_iou ? overlap : 0;
  });
  std::vector<std::optional<guint>> entries(tracks.size());
  for (size_t i = 0; i < tracks.size(); ++i) {
    if (matches[i] >= 0) entries[i] = present[matches[i]].entry;
    const Box box = in_whole_pixels(tracks[i].person->box);
    if (GstAnalyticsODMtd added;
        !entries[i] && gst_analytics_relation_meta_add_od_mtd(
                           meta, g_quark_from_static_string("person"), int(box.x), int(box.y), int(box.width),
                           int(box.height), tracks[i].person->score, &added)) {
      entries[i] = added.id;
    }
  }
  return entries;
}

// The tracking entries that can be used again, by their ids.
std::multimap<guint64, GstAnalyticsTrackingMtd> live_tracking_entries(Meta* meta) {
  std::multimap<guint64, GstAnalyticsTrackingMtd> entries;
  for (const GstAnalyticsTrackingMtd& entry : entries_in(meta, gst_analytics_tracking_mtd_get_mtd_type())) {
    guint64 id = 0;
    gboolean lost = FALSE;
    gst_analytics_tracking_mtd_get_info(&entry, &id, nullptr, nullptr, &lost);
    if (!lost) entries.emplace(id, entry);
  }
  return entries;
}

void replace_tracks(GstBuffer* buffer, const std::vector<MirroredTrack>& tracks) {
  std::vector<GstAnalyticsTrackingMtd> stale = withdraw_tracks(buffer);
  Meta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  if (!meta && !tracks.empty()) {
    // Its table of relations is copied whenever it grows, so a crowd gets its room at once.
    GstAnalyticsRelationMetaInitParams room{2 * tracks.size(), 256 * tracks.size()};
    meta = gst_buffer_add_analytics_relation_meta_full(buffer, &room);
  }
  auto spare = live_tracking_entries(meta);
  const auto detections = place_detections(meta, tracks);
  for (size_t i = 0; i < tracks.size(); ++i) {
    const auto& [person, first_seen, last_seen] = tracks[i];
    GstAnalyticsTrackingMtd tracking;
    if (const auto reused = spare.extract(person->id)) {
      tracking = reused.mapped();
      std::erase_if(stale, [&](const GstAnalyticsTrackingMtd& entry) { return entry.id == tracking.id; });
    } else {
      gst_analytics_relation_meta_add_tracking_mtd(meta, person->id, first_seen, &tracking);
    }
    gst_analytics_tracking_mtd_update_last_seen(&tracking, last_seen);
    if (const auto& detection = detections[i])
      gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, *detection,
                                               tracking.id);
  }
  for (GstAnalyticsTrackingMtd& entry : stale) gst_analytics_tracking_mtd_set_lost(&entry);
}

// Until a tracker of ours has run, any tracks in the analytics metadata are another tracker's.
bool is_tracked(const Frame* frame) {
  return !frame->run.empty() || std::ranges::any_of(frame->people, &Person::id);
}

}  // namespace

void AnalyticsMirror::update(GstBuffer* buffer) {
  const std::vector<Frame*> frames = frames_of(buffer);
  if (std::ranges::none_of(frames, is_tracked)) return;
  const GstClockTime now = GST_BUFFER_PTS(buffer);
  if (sightings_.size() > next_sweep_) {
    std::erase_if(sightings_, [&](const auto& entry) { return entry.second.last + longest_absence < now; });
    next_sweep_ = 2 * sightings_.size();
  }

  std::vector<MirroredTrack> tracks;
  for (const Frame* frame : frames) {
    const size_t run = std::hash<std::string>()(frame->stream + '\n' + frame->run);
    for (const Person& person : frame->people) {
      if (person.id == 0) continue;
      Sightings& seen = sightings_.try_emplace({run, person.id}, now, now).first->second;
      seen.first = std::min(seen.first, now);  // imported tracks can be sought backwards
      if (!person.predicted || seen.last > now) seen.last = now;
      tracks.push_back({&person, seen.first, seen.last});
    }
  }
  replace_tracks(buffer, tracks);
}

void remove_people(GstBuffer* buffer) {
  if (std::ranges::any_of(frames_of(buffer), is_tracked)) replace_tracks(buffer, {});
  remove_frames(buffer);
}

std::vector<Person> people_from_analytics(GstBuffer* buffer) {
  std::vector<Person> people;
  for (const PersonEntry& person : people_in(gst_buffer_get_analytics_relation_meta(buffer)))
    people.push_back({{.box = person.box, .score = person.score}});
  return people;
}

}  // namespace followspot
