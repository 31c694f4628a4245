#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "job/overrides.hpp"

namespace followspot {

// Receives a notice or a warning about the input with this label. Jobs that run together call it from their
// own threads.
using Reporter = std::function<void(const std::string& label, const std::string& text)>;

// The command line of `followspot run`. An empty string was not given.
struct RunOptions {
  std::vector<std::string> inputs;
  std::string video, tracks, from_tracks;  // may hold {stem}
  std::string tracker = "gated";
  std::optional<double> lookahead;  // in seconds
  std::string quality, model_dir, detector, pose, reid;
  std::string encoder;
  std::string password_file;
  std::vector<Override> overrides;
  bool skip_finished = false, print_pipeline = false;
  Reporter report = [](const std::string& /*label*/, const std::string& /*text*/) {};
};

}  // namespace followspot
