#pragma once

#include <gst/gst.h>

#include <vector>

#include "core/frame.hpp"

// The bridge to GStreamer's own analytics metadata.
namespace followspot {

// Adds a "person" detection, related to a tracking entry, for everyone with an id, unless they are there.
// GStreamer up to 1.28.2 loses detections on a plain copy, so every element calls this on its way out.
void mirror_to_analytics(GstBuffer* buffer);

// The "person" detections that an upstream detector attached.
std::vector<Person> people_from_analytics(GstBuffer* buffer);

}  // namespace followspot
