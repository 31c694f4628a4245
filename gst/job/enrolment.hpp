#pragma once

#include "job/jobs.hpp"
#include "job/observer.hpp"

namespace followspot {

// `--from-tracks` with `--roster`: runs the file, and puts the people whom its tracks name into the roster.
void transcode_and_enrol(const Job& job, Observer& observer);

}  // namespace followspot
