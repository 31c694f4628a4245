#pragma once

#include "core/selection.hpp"
#include "core/time.hpp"
#include "render/hiding/trail.hpp"

namespace followspot {

struct HidingRules {
  BodyPart part = BodyPart::faces;
  Selection except;
  Time timeout = from_seconds(0.5);  // without analysis, after which the whole picture is hidden
};

// Decides what to hide in each frame of one stream. Wherever there is doubt, it hides.
class HidingPlanner {
 public:
  // A longer lookahead gains nothing.
  static constexpr Time useful_lookahead = from_seconds(Trail::reach);

  // The frame is in the coordinates of the view, and its viewport is the whole picture.
  void add(const Frame& frame, const HidingRules& rules);

  // What to hide in the oldest frame, once `lookahead` has passed since. Zero always gives an answer.
  std::optional<std::vector<Cover>> take(Time lookahead);

 private:
  static constexpr double never = -1e9;

  struct Moment {
    double time = 0;
    double analysed = never, detected = never;  // when that last happened
    Box viewport;
    Point pan;                  // how far the camera has moved the scene since the shot began
    std::vector<Cover> covers;  // those that belong to no trail
  };

  // Nothing is carried over a cut.
  struct Shot {
    std::deque<Moment> waiting;
    std::vector<Trail> trails;
  };

  void advance(const Frame& frame);
  void extend_trails(const std::vector<Trail::Sighting>& sightings);

  Timeline timeline_;
  Moment now_;
  std::deque<Shot> shots_;
  std::set<uint64_t> shown_;  // the ids that were exempt in the last frame that was analysed
};

}  // namespace followspot
