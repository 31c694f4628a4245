#include "perception/orientation.hpp"

#include <numbers>

namespace followspot {

int turns_of(const Pose& pose, int before) {
  using namespace joint;
  for (const int index : {left_shoulder, right_shoulder, left_hip, right_hip}) {
    if (!pose[index].visible()) return before;
  }
  const Point up = pose[left_shoulder].point() + pose[right_shoulder].point() - pose[left_hip].point() -
                   pose[right_hip].point();
  const float quarters = std::atan2(up.x, -up.y) * 2 / std::numbers::pi_v<float>;
  // Someone who bends over still has upright legs, so it takes more to leave upright than to return to it.
  const float tolerance = before == 0 ? 0.8F : 0.55F;
  return std::abs(std::remainder(quarters - float(before), 4.F)) < tolerance
             ? before
             : int(std::lround(quarters) + 4) % 4;
}

void SideKeeper::repair(Pose& pose, const Pose& expected, const Box& box, const JointLayout& layout) {
  constexpr int patience = 2;
  constexpr std::array<std::pair<int, int>, 2> halves{
      {{joint::left_shoulder, joint::left_hip}, {joint::left_hip, coco_joint_count}}};
  for (size_t half = 0; half < halves.size(); ++half) {
    const auto [first, end] = halves[half];
    float as_given = 0, swapped = 0;
    for (int i = first; i < end; ++i) {
      const Joint &own = expected[i], &other = expected[opposite_joint(i)];
      if (!pose[i].visible() || !own.visible() || !other.visible()) continue;
      as_given += length(pose[i].point() - own.point());
      swapped += length(pose[i].point() - other.point());
    }
    // Limbs that pass each other are close together, and there a swap proves nothing.
    const bool flipped = as_given > 2 * swapped + 0.25F * box.longer_side();
    swaps_[half] = flipped && swaps_[half] < patience ? swaps_[half] + 1 : 0;
    for (int i = 0; i < layout.size() && swaps_[half] > 0; ++i) {
      const bool in_half = layout.anchor(i) >= first && layout.anchor(i) < end;
      if (in_half && i < layout.opposite(i)) std::swap(pose[i], pose[layout.opposite(i)]);
    }
  }
}

}  // namespace followspot
