#pragma once

#include "inference/download.hpp"
#include "inference/manifest.hpp"

namespace followspot {

// Fetches a model from huggingface.co, or from HF_ENDPOINT. It is checked and unpacked in memory, so that
// `destination` appears whole or not at all, however the program ends.
void fetch_model(const HubSource& source, const std::filesystem::path& destination,
                 const DownloadProgress& progress);

}  // namespace followspot
