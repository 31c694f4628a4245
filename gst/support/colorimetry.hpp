#pragma once

#include "support/owned.hpp"

namespace followspot {

// GStreamer drops all of a YUV picture's colorimetry, even its range and transfer, if the matrix is unknown.
// This gives caps whose unknown parts are filled with the defaults for their size, so that the rest counts.
Owned<GstCaps> with_whole_colorimetry(GstCaps* caps);

// Does that to all caps that pass the pad from now on.
void complete_colorimetry(GstPad* pad);

}  // namespace followspot
