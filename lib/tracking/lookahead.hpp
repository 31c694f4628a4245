#pragma once

#include <deque>
#include <map>

#include "core/frame.hpp"

namespace followspot {

// Holds tracked frames back, and mends them with what later frames show: a track gets its final id from its
// first frame, and a gap gets the path between its two ends.
class Lookahead {
 public:
  explicit Lookahead(Time delay) : delay_(to_seconds(delay)) {}

  // `now` is in seconds and rises. People are known by their tracklet.
  void add(Frame frame, double now);

  // The oldest frame, once the delay has passed or if it is `forced` out.
  std::optional<Frame> take(bool forced = false);

 private:
  struct Held {
    Frame frame;
    double time;
  };
  struct Sighting {
    Person person;
    double time;
  };

  void mend(const Sighting& from, const Sighting& to);

  double delay_;
  std::deque<Held> held_;
  std::map<uint64_t, Sighting> last_seen_;
};

}  // namespace followspot
