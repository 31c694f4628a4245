#pragma once

#include <string>
#include <string_view>

#include "core/pose.hpp"

// What the readers of other tools' labels have in common.
namespace followspot {

// Whether a category or label of this name is for people.
bool names_people(std::string_view label);

// As we spell it: "Left Wrist" and PoseTrack2017's "l_wrist" are left_wrist.
std::string joint_name(std::string_view name);

// For someone without a box: the extent of the joints that are not at 0, 0, and the margin that PoseTrack18's
// own boxes have.
Box box_around(const Pose& joints);

}  // namespace followspot
