#pragma once

#include <optional>
#include <string>
#include <vector>

#include "job/overrides.hpp"
#include "job/tap.hpp"

namespace followspot {

// As a lookahead: `all`.
inline constexpr double whole_file = INFINITY;

// The options of `followspot run`, and of track() in Python. An empty string was not given.
struct RunOptions {
  std::vector<std::string> inputs;
  std::string video, tracks, from_tracks;  // may hold {stem}
  FrameReceiver receiver;                  // a third output, for a program
  FrameSupplier supplier;                  // in the second of two passes, the result of the first
  std::string tracker;
  bool together = false;  // the inputs are cameras on one place
  std::string roster;
  std::optional<double> lookahead;  // in seconds
  std::string quality, model_dir, detector, pose, reid;
  std::string encoder;
  std::string password_file;
  std::vector<Override> overrides;
  bool skip_finished = false;
};

// Throws if a value is out of range, or if two options do not go together.
void check(const RunOptions& options);

}  // namespace followspot
