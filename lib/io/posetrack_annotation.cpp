#include "io/posetrack_annotation.hpp"

#include <numeric>

#include "io/codec.hpp"
#include "io/foreign_labels.hpp"

namespace followspot {
namespace {

using Annotation = PoseTrackVideo::Annotation;

// Fills in what the file has left out. So far, the joints are in the file's layout.
void complete(Annotation& annotation, const JointSlots& layout) {
  Person& person = annotation.person;
  const Pose given = annotation.joints;
  if (layout.has_eyes) annotation.joints = posetrack_from_coco(given);
  if (!person.pose && given != Pose{}) person.pose = layout.has_eyes ? given : coco_from_posetrack(given);
  if (person.box == Box{}) person.box = box_around(given);
  if (person.box == Box{}) person.box = annotation.head;
}

std::string name_of(const Json& joint) {
  return joint_name(joint.is_string() ? joint.get<std::string>() : "");
}

int slot_of(const std::string& name, bool has_eyes) {
  if (!has_eyes && (name == "head_bottom" || name == "neck" || name == "upper_neck"))
    return joint::head_bottom;
  if (!has_eyes && name == "head_top") return joint::head_top;
  const auto* found = std::ranges::find(coco_joint_names, name);
  return found == coco_joint_names.end() ? -1 : int(found - coco_joint_names.begin());
}

// A flat list of x, y and confidence.
std::optional<Pose> parse_pose(const Json& object, const char* name, const JointSlots& layout) {
  if (list_or_empty(object, name).empty()) return std::nullopt;
  const std::vector<float> values = as_floats(field(object, name), name, 3 * layout.slots.size());
  Pose pose;
  for (size_t i = 0; i < layout.slots.size(); ++i) {
    if (layout.slots[i] >= 0) pose[layout.slots[i]] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
  }
  return pose;
}

}  // namespace

JointSlots parse_layout(const Json& names, bool coco_by_default) {
  if (names.empty()) {
    JointSlots layout{std::vector<int>(coco_joint_count), coco_by_default};
    std::iota(layout.slots.begin(), layout.slots.end(), 0);
    return layout;
  }
  JointSlots layout;
  for (const Json& name : names) layout.has_eyes |= name_of(name).ends_with("_eye");
  for (const Json& name : names) layout.slots.push_back(slot_of(name_of(name), layout.has_eyes));
  return layout;
}

Annotation parse_annotation(const Json& object, const JointSlots& layout) {
  static const JointSlots coco = parse_layout({}, true);
  Annotation annotation{
      .person = {
          {.score = float_or(object, "score", 1), .pose = parse_pose(object, "coco_keypoints", coco)},
          {.id = uint64_t(whole_or(object, "track_id", -1, -1, max_id) + 1),
           .name = text_or_empty(object, "name")},
          {.predicted = flag_or(object, "predicted", false)},
      }};
  const auto box = [&](const char* name) {
    return list_or_empty(object, name).empty() ? Box{} : as_box(field(object, name), name);
  };
  annotation.person.box = box("bbox");
  annotation.head = box("bbox_head");
  annotation.joints = parse_pose(object, "keypoints", layout).value_or(Pose{});
  // COCO's flag of 2 means visible.
  for (Joint& joint : annotation.joints) joint.confidence = std::min(joint.confidence, 1.F);
  if (const Json& list = list_or_empty(object, "scores"); !list.empty()) {
    const std::vector<float> scores = as_floats(list, "scores", layout.slots.size());
    for (size_t i = 0; i < scores.size(); ++i) {
      const int slot = layout.slots[i];
      if (slot >= 0 && annotation.joints[slot].point() != Point{})
        annotation.joints[slot].confidence = scores[i];
    }
  }
  complete(annotation, layout);
  return annotation;
}

Annotation parse_named_pose(const Json& object, const JointSlots& layout) {
  Annotation annotation{
      .person = {{.score = 1}, {.id = uint64_t(as_whole(field(object, "id"), "id", 0, max_id) + 1)}}};
  if (!list_or_empty(object, "head_rect").empty()) {
    const std::vector<float> corners = as_floats(field(object, "head_rect"), "head_rect", 4);
    annotation.head = Box::between({corners[0], corners[1]}, {corners[2], corners[3]});
  }
  const Json& joints = list_or_empty(object, "keypoints");
  if (joints.size() != layout.slots.size())
    throw Error("a pose has {} joints, not {}", joints.size(), layout.slots.size());
  for (size_t i = 0; i < joints.size(); ++i) {
    const std::vector<float> values = as_floats(joints[i], "keypoints", 3);
    if (values[2] > 0) annotation.joints[layout.slots[i]] = {values[0], values[1], 1};
  }
  complete(annotation, layout);
  return annotation;
}

}  // namespace followspot
