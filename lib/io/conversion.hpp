#pragma once

#include <optional>

#include "io/track_format.hpp"

namespace followspot {

// Writes a track file again in another format. A file without times gets them from `rate`, in frames a
// second, and otherwise stays without. Returns how many people's rows were read.
int64_t convert_tracks(const std::filesystem::path& from, const std::filesystem::path& to,
                       TrackFormat format = TrackFormat::automatic, std::optional<double> rate = {});

}  // namespace followspot
