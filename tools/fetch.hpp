#pragma once

#include "inference/manifest.hpp"

namespace followspot {

inline constexpr double megabyte = 1e6;

// Downloads a model that has a source on the hub, with a progress bar.
void fetch(const Manifest& manifest, const std::filesystem::path& destination);

}  // namespace followspot
