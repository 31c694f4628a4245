#pragma once

#include <string>
#include <vector>

#include "analysis/event_summary.hpp"

// A stream's time, cut into periods and put into words. A live stream's is this machine's local time.
namespace followspot {

struct Periods {
  std::vector<double> edges;  // one more than there are periods
  std::string each;           // as "hour" or "5 minutes"
  std::vector<std::string> labels;
};

// Both throw for a history of more than 20 years.
Periods hours_of(const StreamHistory& history);
// Minutes, hours or days, so that there are not too many to draw.
Periods chart_periods_of(const StreamHistory& history);

// As 2027-01-02 09:30:00 +0100, or 1:02:03 into a video.
std::string moment_text(double time, bool live);
// As 42 s or 3.5 min.
std::string duration_text(double seconds);
int local_hour(double time);

}  // namespace followspot
