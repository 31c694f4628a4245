#pragma once

#include <string>

#include "followspot/picture.hpp"

namespace followspot {

// A region of a view, scaled to `longest_side`. What lies beyond the picture is black. Throws if GStreamer
// has no JPEG encoder.
std::string jpeg_of(const View& view, const Box& region, float longest_side);

}  // namespace followspot
