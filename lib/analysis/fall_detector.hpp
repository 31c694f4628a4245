#pragma once

#include <deque>
#include <map>
#include <vector>

#include "analysis/path.hpp"

namespace followspot {

// Tells who falls and who gets up again, as a camera at the side sees it. A fall is a quick drop from upright
// to lying, after which the person stays down.
class FallDetector {
 public:
  // These add to `events`.
  void step(const Path& path, const Detection& person, std::vector<Event>& events);
  void end(const Path& path, std::vector<Event>& events);

  // Those who were lost while down can no longer be seen to rise.
  void forget_lost() { lost_.clear(); }

 private:
  struct Sample {
    double time = 0;
    Box box;
  };
  struct Fall {
    Box upright;                // just before it
    double landed = 0;          // when
    double last_down = 0;       // the latest time at which they were not upright again
    bool torso_tilted = false;  // the joints agree with the box
    uint64_t reported_as = 0;   // the id; 0 until the fall is certain
  };
  struct Body {
    std::deque<Sample> upright;  // the latest sightings in which they were
    double last_tilted = -INFINITY;
    std::optional<Fall> fall;
  };

  static std::optional<Fall> find_drop(const Body& body, const Sample& now);
  static void report(const Path& path, Fall& fall, std::vector<Event>& events);

  std::map<uint64_t, Body> bodies_;  // by path
  std::map<uint64_t, Fall> lost_;    // by id; detectors often miss someone who lies
};

}  // namespace followspot
