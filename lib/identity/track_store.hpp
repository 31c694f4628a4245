#pragma once

#include <map>
#include <ranges>

#include "identity/appearance.hpp"
#include "identity/portrait.hpp"

namespace followspot {

// A person as a tracker reported them, and when. Times in this folder are in seconds, and rise.
struct Sighting {
  Person person;
  double time = 0;
};

// What has been seen of one track. It outlives the track for as long as it is in the gallery.
struct TrackRecord {
  uint64_t number = 0;  // every track has one
  uint64_t id = 0;      // only a confirmed one has
  double first_seen = 0, last_seen = 0;

  Person latest;                          // the last match, smoothed; smoothing goes on from here
  std::optional<Sighting> last_reported;  // the lookahead bridges a gap from here
  Appearance appearance;                  // lately, for the associator
  Portrait portrait;                      // at its best, for the gallery

  bool in_gallery = false;  // the person is out of sight, and may be recognised
  bool recognised = false;  // the id is that of an earlier track
  bool replaced = false;    // a later track has taken over the id
  bool ended = false;
};

// The records of one stream's tracks, which smoothing, the lookahead and the gallery share. A record stays at
// its address until it is dropped.
class TrackStore {
 public:
  TrackRecord& add(double now) {
    ++last_number_;
    return records_[last_number_] = {.number = last_number_, .first_seen = now, .last_seen = now};
  }

  TrackRecord& at(uint64_t number) { return records_.at(number); }
  // The oldest first.
  auto records() { return std::views::values(records_); }

  // Drops the records of tracks that have ended, unless they are in the gallery.
  void prune() {
    std::erase_if(records_, [](const auto& entry) { return entry.second.ended && !entry.second.in_gallery; });
  }

 private:
  std::map<uint64_t, TrackRecord> records_;  // by number
  uint64_t last_number_ = 0;
};

}  // namespace followspot
