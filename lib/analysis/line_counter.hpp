#pragma once

#include <map>

#include "analysis/path.hpp"
#include "analysis/segments.hpp"
#include "core/zones.hpp"

namespace followspot {

// Counts the crossings of one line. Steps to and fro cancel out until the person is clear of it.
class LineCounter {
 public:
  // Totals go on. Crossings that were under way are forgotten if the line has moved.
  void place(const Line& line, const Box& viewport);

  // These add to `events`.
  void step(const Path& path, std::vector<Event>& events);
  void end(const Path& path, std::vector<Event>& events);

  const Counts::OfLine& count() const { return count_; }

 private:
  // Someone's time close to the line.
  struct Approach {
    // Someone who has walked up to the line may count once without getting clear of it.
    bool may_settle = false;
    int net_crossings = 0;
    double last_crossed = 0;
  };

  void report(const Path& path, int net_crossings, std::vector<Event>& events);

  Counts::OfLine count_;
  std::vector<Point> points_;
  std::vector<Segment> segments_;
  std::map<uint64_t, Approach> approaches_;  // by path
};

}  // namespace followspot
