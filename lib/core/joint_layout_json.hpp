#pragma once

#include <nlohmann/json_fwd.hpp>

#include "followspot/pose.hpp"

// The field "joints" of manifests and track files: a standard layout's name, or an object such as
// {"extra": ["left_heel", "right_heel"], "limbs": [["left_ankle", "left_heel"]]}.
namespace followspot {

JointLayout parse_joint_layout(const nlohmann::json& value);
std::string joint_layout_json(const JointLayout& layout);

}  // namespace followspot
