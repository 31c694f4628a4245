#pragma once

#include <string>

namespace followspot {

// Whether a MOV or MP4 file has one. qtdemux passes over it without a word.
bool has_timecode_track(const std::string& file);

}  // namespace followspot
