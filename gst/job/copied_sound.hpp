#pragma once

#include <gst/gst.h>

#include <atomic>

namespace followspot {

// A muxer writes a track's format once. mp4mux refuses a change, and matroskamux may miss it and mislabel the
// rest. So a change in the copied sound that passes this pad is hidden where each packet states its own
// format, as in AC-3. Otherwise the sound ends there, and `was_cut` is set.
void keep_first_format(GstPad* pad, std::atomic<bool>& was_cut);

}  // namespace followspot
