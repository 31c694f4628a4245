#pragma once

#include <filesystem>

#include "analysis/framing/framer.hpp"
#include "support/stream_state.hpp"

namespace followspot {

// The camera's path through a whole video, planned from its track file.
class PlannedPath {
 public:
  PlannedPath(const std::filesystem::path& tracks, const FramingRules& rules, const Stage& stage,
              const StreamState& stream);

  const FramingRules& rules() const { return rules_; }
  bool has_found_anyone() const { return found_; }
  Box at(const VideoPosition& position) const;

 private:
  FramingRules rules_;
  std::vector<Crop> crops_;
  bool found_ = false;
};

}  // namespace followspot
