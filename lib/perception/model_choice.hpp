#pragma once

#include "followspot/finder.hpp"
#include "inference/catalogue.hpp"

namespace followspot {

// The networks that a finder runs: those that the options name, and otherwise those that suit the quality.
struct ModelChoice {
  ModelChoice(const Catalogue& catalogue, const FinderOptions& options);

  std::string describe() const;

  std::optional<Model> detector, pose;
  std::optional<Model> light_pose;   // for small people, if the other takes large crops
  std::vector<std::string> missing;  // the quality calls for them, but they are not on this machine

 private:
  Model choose(const Catalogue& catalogue, Role role, const FinderOptions& options);
};

// In pixels. Of someone up to this size, the light pose network's crop loses next to nothing.
inline constexpr int light_pose_size = 160;

}  // namespace followspot
