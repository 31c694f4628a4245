#include "arrays.hpp"

#include "core/error.hpp"

namespace followspot {

void PeopleColumns::add(const Frame& frame) {
  const bool has_poses =
      std::ranges::any_of(frame.people, [](const Person& each) { return each.pose.has_value(); });
  if ((has_poses || size() == 0) && frame.layout != layout_) {
    if (std::ranges::any_of(keypoints_, [](float value) { return value != 0; }))
      throw Error("the joints change at frame {}, so they do not fit one array", frame.stamp.number);
    layout_ = frame.layout;
    keypoints_.resize(size() * layout_.size() * 3);
  }
  for (const Person& person : frame.people) {
    ids_.push_back(int64_t(person.id));
    boxes_.insert(boxes_.end(), {person.box.x, person.box.y, person.box.width, person.box.height});
    scores_.push_back(person.score);
    predicted_.push_back(person.predicted);
    names_.push_back(person.name);
    if (person.pose) {
      for (const auto& [x, y, confidence] : *person.pose)
        keypoints_.insert(keypoints_.end(), {x, y, confidence});
    }
    keypoints_.resize(size() * layout_.size() * 3);
  }
}

nb::dict PeopleColumns::fields() && {
  const size_t rows = size();
  nb::list joints;
  for (int joint = 0; joint < layout_.size(); ++joint) joints.append(std::string(layout_.name(joint)));
  nb::dict fields;
  fields["ids"] = to_array(std::move(ids_), {rows});
  fields["boxes"] = to_array(std::move(boxes_), {rows, 4});
  fields["scores"] = to_array(std::move(scores_), {rows});
  fields["keypoints"] = to_array(std::move(keypoints_), {rows, joints.size(), 3});
  fields["predicted"] = to_array(std::move(predicted_), {rows}, nb::dtype<bool>());
  fields["names"] = names_;
  fields["joint_names"] = joints;
  return fields;
}

void drop_unconfirmed(Frame& frame) {
  std::erase_if(frame.people, [&](const Person& person) { return is_unconfirmed(person, frame); });
}

nb::dict fields_of(const Frame& frame) {
  PeopleColumns people;
  people.add(frame);
  nb::dict fields = std::move(people).fields();
  fields["number"] = frame.stamp.number;
  fields["time"] = to_seconds(frame.stamp.time);
  if (frame.stamp.utc) fields["utc"] = to_seconds(frame.stamp.utc->time_since_epoch());
  fields["width"] = frame.width;
  fields["height"] = frame.height;
  fields["cut"] = frame.cut;
  return fields;
}

}  // namespace followspot
