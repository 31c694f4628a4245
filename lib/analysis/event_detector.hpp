#pragma once

#include "analysis/fall_detector.hpp"
#include "analysis/line_counter.hpp"
#include "analysis/path_linker.hpp"
#include "analysis/zone_counter.hpp"

namespace followspot {

// Turns one stream's tracks into events. Every enter gets its exit, provided that end_all() is called last.
class EventDetector {
 public:
  explicit EventDetector(std::string stream, bool finds_falls = true);

  // Takes the entries that apply to this stream. One whose name stays keeps its people and its totals, and a
  // zone that is gone is left by everyone.
  void set_zones(const ZoneSet& all);
  // The frame is of the upright picture.
  void add(const Frame& frame);
  // Ends everyone's stay: the stream has ended, or what follows does not continue it.
  void end_all();

  // What has happened since the last call, in order.
  std::vector<Event> take_events();
  Counts counts() const;

 private:
  void place_counters();
  void end(const Path& path);
  void stamp_events();

  std::string stream_;
  ZoneSet set_;
  std::vector<ZoneCounter> zones_;  // in the order of set_
  std::vector<LineCounter> lines_;  // likewise
  std::optional<FallDetector> falls_;
  PathLinker linker_;
  Timeline timeline_;
  std::vector<Event> unstamped_, events_;

  // Of the latest frame.
  Stamp stamp_;
  Box viewport_{0, 0, 1, 1};
  std::string run_;
};

}  // namespace followspot
