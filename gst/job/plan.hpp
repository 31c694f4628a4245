#pragma once

#include "job/jobs.hpp"
#include "job/launch.hpp"
#include "job/probe.hpp"

namespace followspot {

// The pipelines. The video's branch begins with a queue named "video", and those of the sounds with "sound0",
// "sound1" and so on. The picture that is drawn on passes a capsfilter named "canvas".
Launch plan_file(const Job& job, const Media& media, const RunOptions& options);
Launch plan_camera(const Job& job, const RunOptions& options);

}  // namespace followspot
