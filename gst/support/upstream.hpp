#pragma once

#include <gst/gst.h>

#include <functional>

namespace followspot {

// Whether `test` holds for the owner of `sink`, or for any element or bin whose data reaches that pad.
bool any_upstream(GstPad* sink, const std::function<bool(GObject*)>& test);

}  // namespace followspot
