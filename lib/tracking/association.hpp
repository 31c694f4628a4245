#pragma once

#include <span>

#include "scene/frame.hpp"
#include "tracking/appearance.hpp"
#include "tracking/history.hpp"

// The seam between what all trackers share and the one thing in which they differ: who is who.
namespace followspot {

struct Track {
  uint64_t serial = 0;  // every track has one
  uint64_t id = 0;      // only a confirmed one has
  double born = 0;
  int hits = 0;           // on frames where the detector ran
  int misses = 0;         // analysed frames since the last match
  float evidence = 0;     // that it is a person
  int memory = 0;         // where the associator keeps its own state for this track; 0 for nowhere
  bool in_view = false;   // it was given out for the last analysed frame
  bool replaced = false;  // a newer track has taken over its id

  History history;
  Appearance appearance;
  std::optional<Pose> pose;  // the last that was estimated, placed in the last box
  Person shown;              // as last given out from a match, smoothed

  bool confirmed() const { return id != 0; }
};

// One analysed frame. The tracks are already moved with the camera.
struct Situation {
  std::span<const Track> tracks;
  const Frame& frame;  // its people are the detections
  double now;          // in seconds
  double step;         // since the last analysed frame
  Point crowd_shift;   // how far everyone together is expected to have moved since then
};

struct Verdict {
  int detection = -1;  // or none
  Box box;             // where the person is thought to be
  float presence = 0;  // from 0 to 1: how well that box is expected to fit a real person
  int memory = 0;      // the track's from now on
};

// A detection that is named in neither list is a duplicate, or nobody.
struct Association {
  std::vector<Verdict> tracks;  // one for each
  std::vector<Verdict> births;
};

class Associator {
 public:
  virtual ~Associator() = default;
  virtual Association associate(const Situation& situation) = 0;
};

}  // namespace followspot
