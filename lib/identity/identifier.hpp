#pragma once

#include <utility>

#include "followspot/tracker.hpp"
#include "identity/track_store.hpp"

namespace followspot {

// Gives tracks their ids, and notes when each id starts and ends. `time` is the frame's, for those events.
class Identifier {
 public:
  // Gives the track the id of someone whom the gallery recognises in it. Failing that, a track without an id
  // gets a new one.
  void identify(TrackStore& store, TrackRecord& track, Time time);

  // Someone who walks in is seldom clear at first, so the gallery is asked again at their next few
  // embeddings.
  static bool is_undecided(const TrackRecord& track);

  void end(TrackRecord& track, Time time);
  void note_cut(Time time) { events_.push_back({TrackEvent::cut, 0, time}); }

  // What has happened since the last call.
  std::vector<TrackEvent> take_events() { return std::exchange(events_, {}); }

 private:
  uint64_t last_id_ = 0;
  std::vector<TrackEvent> events_;
};

}  // namespace followspot
