#pragma once

#include <functional>

#include "support/stream_state.hpp"

namespace followspot {

// Copies a picture, which is quick, and returns the slow work of making a small upright JPEG of it. That
// may run on any thread, and gives nothing if it fails.
std::function<std::string()> thumbnail_job(GstBuffer* buffer, const StreamState& stream);

}  // namespace followspot
