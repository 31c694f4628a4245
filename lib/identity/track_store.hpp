#pragma once

#include <map>
#include <ranges>

#include "identity/appearance.hpp"
#include "identity/profile.hpp"

namespace followspot {

// A person as a tracker reported them, and when.
struct TimedPerson {
  Person person;
  double time = 0;
};

// What has been seen of one track.
struct TrackRecord {
  uint64_t number = 0;  // every track has one
  Identity identity;    // only a confirmed one has an id
  double first_seen = 0, last_seen = 0;

  Person latest;                             // the last match, smoothed; smoothing goes on from here
  std::optional<TimedPerson> last_reported;  // the lookahead bridges a gap from here
  Appearance appearance;                     // lately, for the associator

  // The Identifier's. Its times are the gallery's.
  Profile uncredited;                 // what is not yet known to be of the person with this id
  double since = 0, last_agreed = 0;  // when the track took the id, and when it last looked like them
  float doubt = 0;                    // the evidence since then that it is someone else
  bool at_risk = false;  // since then it has been hidden or overlapped, so it may have passed to someone else
  double next_search = 0;  // of the gallery
  bool has_news = false;   // it has been seen clearly since the last

  bool replaced = false;  // another track has taken over the id
  bool ended = false;
};

// The records of one stream's tracks, which smoothing, the lookahead and the giving of ids share. A record
// stays at its address until it is dropped.
class TrackStore {
 public:
  TrackRecord& add(double now) {
    ++last_number_;
    return records_[last_number_] = {.number = last_number_, .first_seen = now, .last_seen = now};
  }

  // Makes it a new track, though one that goes on from where it is.
  void renumber(TrackRecord& record) {
    auto node = records_.extract(record.number);
    node.key() = record.number = record.latest.track = ++last_number_;
    record.last_reported.reset();
    records_.insert(std::move(node));
  }

  TrackRecord& at(uint64_t number) { return records_.at(number); }
  // The oldest first.
  auto records() { return std::views::values(records_); }

  // Drops the records of tracks that have ended.
  void prune() {
    std::erase_if(records_, [](const auto& entry) { return entry.second.ended; });
  }

 private:
  std::map<uint64_t, TrackRecord> records_;  // by number
  uint64_t last_number_ = 0;
};

}  // namespace followspot
