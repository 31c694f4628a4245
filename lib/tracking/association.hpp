#pragma once

#include <span>

#include "core/frame.hpp"
#include "identity/appearance.hpp"
#include "identity/portrait.hpp"
#include "tracking/history.hpp"

// The interface between the track life cycle, which all trackers share, and their data association.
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
  bool returned = false;  // the gallery knew it
  bool replaced = false;  // a newer track has taken over its id

  History history;
  Appearance appearance;     // lately, for the associator
  Portrait portrait;         // at its best, for the gallery
  std::optional<Pose> pose;  // the last that was estimated, placed in the last box
  Person shown;              // as last given out from a match, smoothed

  bool confirmed() const { return id != 0; }
};

// What an associator is given for one analysed frame. The tracks are already compensated for camera motion.
struct AssociationInput {
  std::span<const Track> tracks;
  const Frame& frame;  // its people are the detections
  double now;          // in seconds
  double step;         // since the last analysed frame
  Point crowd_shift;   // how far everyone together is expected to have moved since then
};

// An associator's result for one track, existing or new.
struct TrackUpdate {
  int detection = -1;  // an index into the frame's people, or -1 if unmatched
  Box box;             // where the person is thought to be
  float presence = 0;  // from 0 to 1: how well that box is expected to fit a real person
  int memory = 0;      // the new value of Track::memory
};

// A detection that is named in neither list is a duplicate or a false positive.
struct Association {
  std::vector<TrackUpdate> tracks;  // one for each of the input's tracks
  std::vector<TrackUpdate> births;
};

class Associator {
 public:
  virtual ~Associator() = default;
  virtual Association associate(const AssociationInput& input) = 0;
};

}  // namespace followspot
