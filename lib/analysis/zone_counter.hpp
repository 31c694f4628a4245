#pragma once

#include <map>

#include "analysis/path.hpp"
#include "analysis/segments.hpp"
#include "core/zones.hpp"

namespace followspot {

// Tells who enters one zone, dwells in it and leaves it. Someone enters when they are well inside, or have
// been just inside for a while, and leaves only when they are well outside.
class ZoneCounter {
 public:
  // Those inside stay so until their next step shows otherwise.
  void place(const Zone& zone, const Box& viewport);

  // These add to `events`.
  void step(const Path& path, std::vector<Event>& events);
  void end(const Path& path, std::vector<Event>& events);
  void end_all(std::vector<Event>& events);

  Counts::OfZone count() const;

 private:
  struct Stay {
    Path path;
    double from = 0, to = 0;  // the first and the latest time inside
    uint64_t entered_as = 0;  // the id; 0 until the stay is certain
    bool dwelt = false;
  };

  void observe(const Path& path, const Footing& at, std::vector<Event>& events);
  void report(Event::Type type, const Stay& stay, std::vector<Event>& events) const;
  float margin(const Footing& at) const { return std::min(at.margin(), widest_margin_); }

  Zone zone_;
  Polygon corners_;
  std::vector<Segment> edges_;  // but not those along the picture's border, where nobody can wobble out
  Box bounds_;
  float widest_margin_ = 0;         // that leaves a narrow zone an inside
  std::map<uint64_t, Stay> stays_;  // by path
};

}  // namespace followspot
