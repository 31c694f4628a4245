#include "tracking/tracker.hpp"

namespace followspot {

Tracker::Tracker(Associator& associator, const TrackerOptions& options)
    : associator_(associator),
      detection_threshold_(options.detection_threshold),
      tracks_(options),
      lookahead_(options.lookahead) {}

void Tracker::retune(const TrackerOptions& options) {
  detection_threshold_ = options.detection_threshold;
  tracks_.retune(options);
}

void Tracker::add(Frame frame) {
  // Another tracker's predictions are no evidence.
  std::erase_if(frame.people, [&](const Person& person) {
    return person.predicted || person.score < detection_threshold_;
  });
  frame.run = run_;
  const bool skipped = frame.state == FrameState::skipped;
  const AssociationInput input = tracks_.begin(std::move(frame));
  lookahead_.add(skipped ? tracks_.predict() : tracks_.finish(associator_.associate(input)), input.now);
}

std::vector<Frame> track_all(Associator& associator, const TrackerOptions& options,
                             std::span<const Frame> detections) {
  Tracker tracker(associator, options);
  std::vector<Frame> tracked;
  for (const Frame& frame : detections) {
    tracker.add(frame);
    while (auto ready = tracker.take(&frame == &detections.back())) tracked.push_back(std::move(*ready));
  }
  return tracked;
}

}  // namespace followspot
