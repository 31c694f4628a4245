#pragma once

#include <deque>
#include <variant>

#include "support/filter.hpp"
#include "tracking/tracker.hpp"

namespace followspot {

// Adds the properties that every tracker has.
template <class Settings>
Properties<Settings>& add_tracker_properties(Properties<Settings>& properties) {
  using namespace std::chrono_literals;
  return properties
      .add("lookahead",
           "How long frames are held, to label a track from its first frame and to bridge gaps, in "
           "nanoseconds; it adds to the latency",
           &Settings::lookahead, 0s, 10s)
      .add("max-age", "How long a lost track is sought near where it was, in nanoseconds", &Settings::max_age,
           0s, 60s)
      .live()
      .add("memory", "How long after that a person can get their id back by appearance alone, in nanoseconds",
           &Settings::memory, 0s, 3600s)
      .live()
      .add("min-hits", "Detections that a track needs before it gets an id", &Settings::hits_to_confirm, 1,
           100)
      .live()
      .add("detection-threshold", "Detections with a lower score are ignored", &Settings::detection_threshold,
           -max_coordinate, 1)
      .live()
      .add("smoothing", "How strongly joints are steadied, from 0 for not at all", &Settings::smoothing, 0, 1)
      .live();
}

// All of a tracking element but its associator. It posts the element messages followspot-track-started and
// followspot-track-ended (stream, id, time) and followspot-cut (stream, time).
class TrackFilter : public Filter {
 public:
  TrackFilter(Element& element, std::unique_ptr<Associator> associator, const TrackerOptions& options);

  GstFlowReturn process(Owned<GstBuffer> buffer) override;
  void restart() override;
  void finish() override { restart(); }

  Time latency() const override { return lookahead_; }
  int buffers_held() const override;
  bool hold(GstEvent* event) override;
  GstFlowReturn drain() override { return release(true); }

 protected:
  // Hands the associator its present settings, and returns the rest. Called for each frame.
  virtual TrackerOptions retune(Associator& associator) = 0;

 private:
  struct Picture {
    Owned<GstBuffer> buffer;
    Affine buffer_from_view;
  };

  GstFlowReturn release(bool all);
  void post_events();

  const Time lookahead_;
  std::unique_ptr<Associator> associator_;
  Tracker tracker_;
  std::string stream_id_;
  bool run_named_ = false;
  std::deque<std::variant<Picture, Owned<GstEvent>>> held_;
  size_t bytes_held_ = 0;
};

}  // namespace followspot
