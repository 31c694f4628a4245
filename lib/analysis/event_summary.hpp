#pragma once

#include <map>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/event.hpp"

// What a stream's events add up to. Times are in seconds: since 1970 if the stream was live, and otherwise
// from the start of its video.
namespace followspot {

struct LineHistory {
  std::vector<double> in, out;  // when someone crossed
};

struct ZoneHistory {
  struct Stay {
    double from = 0, to = 0;
  };

  std::vector<Stay> stays;
  std::vector<double> enters;
  std::vector<double> durations;  // of the stays whose exit is known, in rising order
  int64_t without_exit = 0;       // these are taken to last until their file ends
};

struct FallRecord {
  double time = 0;
  uint64_t id = 0;
  std::string name;
  std::optional<double> seconds_down;  // nothing if they were not seen to rise
};

struct StreamHistory {
  std::string stream;
  bool live = false;
  double from = 0, to = 0;  // everything lies between these
  std::map<std::string, LineHistory> lines;
  std::map<std::string, ZoneHistory> zones;
  std::vector<FallRecord> falls;
};

// Takes the events of any files, in any order, and leaves out repeats.
class EventSummary {
 public:
  void add(const Event& event);
  // The events that follow are from another file.
  void end_file() { ++file_; }

  std::vector<StreamHistory> histories() const;

 private:
  // An enter, an exit, a fall or a rise.
  struct Mark {
    double time = 0;
    bool begins = false;
    uint64_t id = 0;
    double seconds = 0;
    int file = 0;
    std::string name;
  };
  struct Stream {
    double from = INFINITY;
    std::map<int, double> ends;  // by file
    std::map<std::string, LineHistory> lines;
    std::map<std::string, std::vector<Mark>> zones;
    std::vector<Mark> falls;
  };
  struct Pair {
    const Mark *begin, *end;  // either may be null
  };

  static std::vector<Pair> paired(const std::vector<Mark>& marks);

  std::map<std::pair<std::string, bool>, Stream> streams_;  // by name, and whether live
  std::unordered_set<std::string> keys_;
  int file_ = 0;
};

// These give one value for each period between two neighbouring `edges`, which rise and enclose all the
// times.
std::vector<double> count_by_period(std::span<const double> times, std::span<const double> edges);

struct Occupancy {
  std::vector<double> peak, mean;
};
Occupancy occupancy_by_period(std::span<const ZoneHistory::Stay> stays, std::span<const double> edges);

}  // namespace followspot
