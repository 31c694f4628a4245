#pragma once

#include "job/jobs.hpp"
#include "job/launch.hpp"
#include "job/probe.hpp"

namespace followspot {

// The pipelines. The video's branch begins with a queue named "video", and those of the sounds with "sound0",
// "sound1" and so on. In a file, each ends in a queue whose name adds "_out", and "sound0_aac" is an encoder.
// The picture that is drawn on is made by "fit", passes a capsfilter named "canvas", and reaches an encoder
// of the user's through "to_encoder". Frames for a receiver pass an identity named "tap", and a supplier's
// enter at one named "replay". In `one_of_two` passes, settings for the other's elements are passed over.
Launch plan_file(const Job& job, const Media& media, const RunOptions& options, bool one_of_two = false);
Launch plan_camera(const Job& job, const RunOptions& options);

// Whether the picture is PQ or HLG in more than 8 bits. In 8 bits it would show bands.
bool is_deep_hdr(const GstVideoInfo& video);
// The caps of a canvas for this picture, once it is upright.
std::string canvas_for(const GstVideoInfo& video, const RunOptions& options);

}  // namespace followspot
