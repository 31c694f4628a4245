#pragma once

#include <gst/gst.h>

#include <string>

// What the commands tell the user.
namespace followspot {

// Writes one whole line to standard error, also from several threads and over a progress bar.
void report(const std::string& label, const std::string& text);

// The text of an error or a warning, on one line.
std::string text_of(GstMessage* message);
// Throws the first error on a pipeline's bus, if there is one.
void throw_any_error(GstElement* pipeline);

}  // namespace followspot
