#include "fetch.hpp"

#include "core/error.hpp"
#include "core/progress.hpp"
#include "inference/hub.hpp"

namespace followspot {

void fetch(const Manifest& manifest, const std::filesystem::path& destination) try {
  std::optional<Progress> bar;  // only once bytes arrive, so that a failure to connect is one line
  fetch_model(*manifest.source, destination, [&](size_t done, size_t total) {
    if (!bar) bar.emplace(manifest.name, "MB");
    bar->update(double(done) / megabyte, double(total) / megabyte);
  });
} catch (const Error& error) {
  throw Error("cannot get {} from the hub: {}", manifest.name, error.what());
}

}  // namespace followspot
