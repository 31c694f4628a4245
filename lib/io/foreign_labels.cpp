#include "io/foreign_labels.hpp"

#include "core/text.hpp"

namespace followspot {

bool names_people(std::string_view label) {
  const std::string word = lower_case(trimmed(label));
  return word == "person" || word == "people" || word == "pedestrian" || word == "human";
}

std::string joint_name(std::string_view name) {
  std::string ours = lower_case(name);
  std::ranges::replace(ours, ' ', '_');
  if (ours.starts_with("l_")) ours.replace(0, 1, "left");
  if (ours.starts_with("r_")) ours.replace(0, 1, "right");
  return ours;
}

Box box_around(const Pose& joints) {
  const Box tight = extent(joints, [](const Joint& joint) { return joint.point() != Point{}; });
  return Box::around(tight.centre(), 1.3F * tight.width, 1.3F * tight.height);
}

}  // namespace followspot
