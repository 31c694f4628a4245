#pragma once

#include <deque>
#include <variant>

#include "elements/tracking/naming_inbox.hpp"
#include "followspot/tracker.hpp"
#include "support/filter.hpp"

namespace followspot {

// Adds the properties that every tracker has.
PropertyTable add_tracker_properties(Properties<TrackerOptions> properties);

// Runs a Tracker, and holds the buffers whose frames wait in its lookahead. It posts the element messages
// followspot-track-started and followspot-track-ended (stream, id, time) and followspot-cut (stream, time).
class TrackFilter : public Filter {
 public:
  explicit TrackFilter(Element& element);

  GstFlowReturn process(Owned<GstBuffer> buffer) override;
  void restart() override;
  void finish() override { restart(); }

  Time latency() const override { return lookahead_; }
  int buffers_held() const override;
  bool hold(GstEvent* event) override;
  GstFlowReturn drain() override { return release(true); }

 private:
  struct Picture {
    Owned<GstBuffer> buffer;
    Affine buffer_from_view;
  };

  GstFlowReturn release(bool all);
  void post_events();

  const Time lookahead_;
  Tracker tracker_;
  std::string stream_id_;
  std::shared_ptr<const std::string> live_run_;  // null until the source is live
  NamingInbox namings_{base()->srcpad};
  std::deque<std::variant<Picture, Owned<GstEvent>>> held_;
  size_t bytes_held_ = 0;
};

}  // namespace followspot
