#pragma once

#include <array>
#include <string_view>

#include "followspot/finder.hpp"

// What each Quality means.
namespace followspot {

// The hub's large models, which Quality::best uses where no other is asked for.
inline constexpr std::string_view best_detector = "yolox-m", best_pose = "rtmpose-m";

// The pixels that the detector may look at. All but the first are counted in overviews of the whole picture.
struct PixelBudget {
  float overview;   // its sides, as a share of the largest that the detector's manifest allows
  float following;  // for each run, around the small people who are known
  float sweep;      // for each run, on average, in search of others
  float opening;    // for that search at the start of a shot
};

inline PixelBudget pixel_budget(Quality quality) {
  constexpr std::array budgets{PixelBudget{0.75F, 1.5F, 0.05F, 2}, PixelBudget{1, 6, 0.1F, 8},
                               PixelBudget{1, 16, 1, 16}};
  return budgets.at(size_t(quality));
}

}  // namespace followspot
