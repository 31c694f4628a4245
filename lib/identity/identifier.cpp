#include "identity/identifier.hpp"

#include "identity/gallery.hpp"

namespace followspot {

void Identifier::identify(TrackStore& store, TrackRecord& track, Time time) {
  TrackRecord* known = gallery::recognise(store, track);
  if (!known) {
    if (!track.id) events_.push_back({TrackEvent::started, track.id = ++last_id_, time});
    return;
  }
  if (track.id) events_.push_back({TrackEvent::ended, track.id, time});
  // If the old track is still being sought, the new one takes its place, and the id has never ended.
  if (known->ended) events_.push_back({TrackEvent::started, known->id, time});
  track.id = std::exchange(known->id, 0);
  track.portrait.merge(known->portrait);
  track.recognised = known->replaced = true;
  known->in_gallery = false;
}

bool Identifier::is_undecided(const TrackRecord& track) {
  constexpr int embeddings_to_decide = 8;
  return track.id && !track.recognised && track.portrait.samples() <= embeddings_to_decide;
}

void Identifier::end(TrackRecord& track, Time time) {
  if (track.id) events_.push_back({TrackEvent::ended, track.id, time});
  track.ended = true;
  // The gallery has no use for their heatmaps, which are large.
  track.latest = {};
  track.last_reported.reset();
}

}  // namespace followspot
