#include "job/run_options.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

void check_choice(const char* option, const std::string& value, std::initializer_list<const char*> choices) {
  if (!value.empty() && std::ranges::count(choices, value) == 0)
    throw Error("{} must be one of {}, not {}", option, joined(choices), excerpt(value));
}

}  // namespace

void check(const RunOptions& options) {
  check_choice("--quality", options.quality, {"fast", "balanced", "best"});
  check_choice("--tracker", options.tracker, {"gated", "skeleton"});
  if (const double seconds = options.lookahead.value_or(0);
      !(seconds >= 0 && seconds <= 10) && seconds != whole_file)
    throw Error("--lookahead must be from 0 to 10 seconds, or all");
  if (!options.roster.empty() && options.reid == "none")
    throw Error("--roster knows people by appearance, so it does not go with --reid none");
  if (!options.encoder.empty() && options.video.empty()) throw Error("--encoder needs a video to write");

  for (const auto& [option, given] : {std::pair{"--quality", !options.quality.empty()},
                                      {"--tracker", !options.tracker.empty()},
                                      {"--lookahead", options.lookahead.has_value()},
                                      {"--detector", !options.detector.empty()},
                                      {"--pose", !options.pose.empty()},
                                      {"--together", options.together},
                                      {"--reid", !options.reid.empty() && options.roster.empty()}}) {
    if (given && !options.from_tracks.empty())
      throw Error("{} does not go with --from-tracks, which runs no network", option);
  }

  // Names of files are checked against each other, and a camera's address may hold a password.
  for (const auto& [element, property, value] : options.overrides) {
    if (property == "location" || property == "uri" || property.starts_with("faststart"))
      throw Error("--set cannot change {}; inputs and outputs are named by their own options", property);
  }
}

}  // namespace followspot
