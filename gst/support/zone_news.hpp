#pragma once

#include <gst/gst.h>

#include <optional>
#include <string>
#include <vector>

#include "core/zones.hpp"
#include "support/owned.hpp"

namespace followspot {

// What posezones tells the elements after it about one stream, whenever any of it changes. It travels as a
// serialised event and not as a meta, because people also leave during an outage and at the end, when there
// is no buffer.
struct ZoneNews {
  std::string stream;
  std::vector<std::string> events;  // since the last news, each as a JSON object
  Counts counts;
  int64_t waiting = 0;     // events not yet delivered, of all the streams that have these receivers
  std::string zones_file;  // empty for none
  std::string problem;     // why that file's last edit is not in force; empty if it is

  static constexpr const char* event_name = "followspot-zones";

  Owned<GstEvent> to_event() const;
  // Nothing for any other event.
  static std::optional<ZoneNews> from_event(GstEvent* event);

  bool operator==(const ZoneNews&) const = default;
};

}  // namespace followspot
