#pragma once

#include <optional>
#include <string>
#include <vector>

#include "overrides.hpp"

namespace followspot {

// The command line of `followspot run`. An empty string was not given.
struct RunOptions {
  std::vector<std::string> inputs;
  std::string video, tracks, from_tracks;  // may hold {stem}
  std::string tracker = "gated";
  std::optional<double> lookahead;  // in seconds
  std::string model_dir, detector, pose, reid;
  std::string encoder;
  std::string password_file;
  std::vector<Override> overrides;
  bool skip_finished = false, print_pipeline = false;
};

}  // namespace followspot
