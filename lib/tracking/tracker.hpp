#pragma once

#include "tracking/lookahead.hpp"
#include "tracking/track_set.hpp"

namespace followspot {

struct TrackerOptions : TrackOptions {
  Time lookahead{0};
  float detection_threshold = 0.1F;
};

// A whole tracker for one stream: frames of detections go in, and the same frames come out with ids.
class Tracker {
 public:
  // The associator must outlast the tracker.
  Tracker(Associator& associator, const TrackerOptions& options);

  // All but the lookahead.
  void retune(const TrackerOptions& options);
  // Names the run in the frames from now on.
  void name_run(std::string run) { run_ = std::move(run); }

  void add(Frame frame);
  // The next frame that has waited out the lookahead, or any that is held if it is `forced`.
  std::optional<Frame> take(bool forced = false) { return lookahead_.take(forced); }

  // What follows does not continue what came before.
  void restart() { tracks_.end_all(); }
  std::vector<TrackEvent> take_events() { return tracks_.take_events(); }

 private:
  Associator& associator_;
  float detection_threshold_;
  std::string run_ = "offline";
  TrackSet tracks_;
  Lookahead lookahead_;
};

// Tracks a whole recording.
std::vector<Frame> track_all(Associator& associator, const TrackerOptions& options,
                             std::span<const Frame> detections);

}  // namespace followspot
