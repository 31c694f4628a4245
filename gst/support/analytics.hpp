#pragma once

#include <gst/gst.h>

#include <map>
#include <vector>

#include "core/frame.hpp"

// The bridge to GStreamer's own analytics metadata.
namespace followspot {

// Gives everyone with an id one "person" detection, related to one tracking entry. GStreamer up to 1.28.2
// loses detections on a plain copy, and any element may change the ids, so each does this on its way out.
class AnalyticsMirror {
 public:
  void update(GstBuffer* buffer);

 private:
  struct Sightings {
    GstClockTime first, last;
  };

  std::map<std::pair<size_t, uint64_t>, Sightings> sightings_;  // by a hash of stream and run, and by id
  size_t next_sweep_ = 0;                                       // a size of that map
};

// Removes the buffer's pose metadata, and the ids that were mirrored from it.
void remove_people(GstBuffer* buffer);

// The "person" detections that an upstream detector attached.
std::vector<Person> people_from_analytics(GstBuffer* buffer);

}  // namespace followspot
