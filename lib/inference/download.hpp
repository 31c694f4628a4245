#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace followspot {

// Hears of the bytes so far, and of their total, which is 0 while unknown.
using DownloadProgress = std::function<void(size_t done, size_t total)>;

// Follows redirects, and gives up on a server that is silent for some seconds.
std::string download(const std::string& url, size_t max_bytes, const DownloadProgress& progress);

}  // namespace followspot
