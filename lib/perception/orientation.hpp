#pragma once

#include "core/pose.hpp"

// Which way a body is turned: in the picture's plane, and between left and right.
namespace followspot {

// The quarter turns clockwise from upright that are nearest to the torso's. Keeps to `before` near a
// diagonal, and where the torso is not seen.
int turns_of(const Pose& pose, int before);

// Pose networks often take the left limbs for the right, for a frame or two. This swaps them back.
class SideKeeper {
 public:
  // `expected` is the last pose, carried into this picture. If the network insists, it is believed.
  void repair(Pose& pose, const Pose& expected, const Box& box, const JointLayout& layout = {});

 private:
  std::array<int, 2> swaps_{};  // in a row, of the upper body and of the legs
};

}  // namespace followspot
