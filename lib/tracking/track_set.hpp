#pragma once

#include <functional>

#include "identity/gallery.hpp"
#include "tracking/association.hpp"

namespace followspot {

struct TrackOptions {
  Time max_age = from_seconds(2.5);  // how long a track is sought where it was
  Time memory = from_seconds(60);    // how long after that it is known by appearance
  int hits_to_confirm = 2;
  float smoothing = 0.5F;
};

struct TrackEvent {
  enum Kind { started, ended, cut };
  Kind kind;
  uint64_t id;
  Time time;
};

// The life of tracks, whoever associates them: birth, confirmation and id, prediction, smoothing and end.
// For each frame call begin(), and then finish() with the association, or predict() if the frame was skipped.
// In the frames that come back, a person's tracklet is their track's serial.
class TrackSet {
 public:
  explicit TrackSet(const TrackOptions& options = {}) : options_(options) {}

  void retune(const TrackOptions& options) { options_ = options; }

  // The result refers to this set's own copy of the frame, until the next call.
  AssociationInput begin(Frame frame);
  Frame finish(const Association& association);
  Frame predict();

  // Ends every track, and forgets them all. Ids go on counting.
  void end_all();

  std::span<const Track> tracks() const { return tracks_; }
  double now() const { return timeline_.now(); }
  // What has happened since the last call.
  std::vector<TrackEvent> take_events();

 private:
  void follow_crowd(const Association& association);
  double step() const;
  std::vector<TrackUpdate> add_births(const Association& association);
  bool is_spoken_for(const Person& newcomer, std::span<const TrackUpdate> updates) const;
  void apply(Track& track, const TrackUpdate& update);
  void observe(Track& track, const TrackUpdate& update) const;
  void compare_appearances(std::span<const TrackUpdate> updates);
  bool deserves_id(const Track& track) const;
  void identify(Track& track);
  void give_id(Track& track, uint64_t id);
  std::vector<Person> choose_shown(std::span<const TrackUpdate> updates);
  void retire_if(const std::function<bool(const Track&)>& is_over);
  Person predicted(const Track& track, const Box& box) const;

  TrackOptions options_;
  Timeline timeline_;
  double last_analysed_ = 0;
  Point crowd_velocity_;
  Frame frame_;
  std::vector<Track> tracks_;
  Gallery gallery_;
  uint64_t last_serial_ = 0, last_id_ = 0;
  std::vector<TrackEvent> events_;
};

}  // namespace followspot
