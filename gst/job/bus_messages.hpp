#pragma once

#include <gst/gst.h>

#include <string>

namespace followspot {

// The text of an error or a warning, on one line.
std::string text_of(GstMessage* message);
// Throws the first error on a pipeline's bus, if there is one.
void throw_any_error(GstElement* pipeline);

}  // namespace followspot
