#pragma once

#include <string>
#include <vector>

#include "core/polygon.hpp"

// The places in which people are counted. Points are fractions of the upright picture, and an empty `stream`
// stands for every stream.
namespace followspot {

struct Zone {
  std::string name, stream;
  Polygon points;
  double dwell = 0;  // the seconds inside after which someone is said to dwell; 0 for never

  bool operator==(const Zone&) const = default;
};

// For a line from top to bottom, `in` is from the picture's left to its right. It may have bends.
struct Line {
  std::string name, stream;
  std::vector<Point> points;

  bool operator==(const Line&) const = default;
};

struct ZoneSet {
  std::vector<Zone> zones;
  std::vector<Line> lines;

  bool operator==(const ZoneSet&) const = default;
};

// How one stream's zones and lines stand.
struct Counts {
  struct OfZone {
    std::string name;
    int64_t inside = 0;

    bool operator==(const OfZone&) const = default;
  };
  struct OfLine {
    std::string name;
    int64_t in = 0, out = 0;  // since the start

    bool operator==(const OfLine&) const = default;
  };

  std::vector<OfZone> zones;
  std::vector<OfLine> lines;

  bool operator==(const Counts&) const = default;
};

}  // namespace followspot
