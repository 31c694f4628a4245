#include "core/frame.hpp"

#include "core/error.hpp"

namespace followspot {
namespace {

void require_in_range(std::string_view what, std::initializer_list<float> values, float low, float high) {
  for (const float value : values) require_within(what, value, low, high);
}

void require_coordinates(std::string_view what, std::initializer_list<float> values) {
  require_in_range(what, values, -max_coordinate, max_coordinate);
}

void validate(std::string_view what, const Affine& map) {
  require_coordinates(what, {map.xx, map.xy, map.x0, map.yx, map.yy, map.y0});
  if (std::abs(map.determinant()) < 1e-9F) throw Error("{} collapses the picture", what);
}

void validate(const Box& box) {
  require_coordinates("a box's position", {box.x, box.y});
  require_in_range("a box's size", {box.width, box.height}, 0, max_coordinate);
}

void validate(const Person& person) {
  validate(person.box);
  require_coordinates("a score", {person.score});
  if (person.pose) {
    for (const Joint& joint : *person.pose)
      require_coordinates("a joint", {joint.x, joint.y, joint.confidence});
  }
  if (person.embedding) {
    for (const float value : *person.embedding)
      require_in_range("an embedding's value", {value}, -1.001F, 1.001F);
  }
  if (const auto& maps = person.heatmaps) {
    validate("the heatmaps' place", person.frame_from_heatmap);
    require_in_range("a heatmap's size", {float(maps->width), float(maps->height)}, 1, 4096);
    if (std::ssize(maps->values) != int64_t{joint_count} * maps->width * maps->height) {
      throw Error("heatmaps of {}x{} cannot hold {} values", maps->width, maps->height, maps->values.size());
    }
  }
}

}  // namespace

void Frame::set_size(int new_width, int new_height) {
  width = new_width;
  height = new_height;
  viewport = {0, 0, float(width), float(height)};
}

void transform(Person& person, const Affine& new_from_old) {
  person.box = new_from_old(person.box);
  if (person.pose) person.pose = transformed(*person.pose, new_from_old);
  person.frame_from_heatmap = new_from_old * person.frame_from_heatmap;
}

void transform(Frame& frame, const Affine& new_from_old) {
  if (new_from_old == Affine{}) return;
  frame.viewport = new_from_old(frame.viewport);
  if (frame.now_from_before != Affine{}) {
    frame.now_from_before = new_from_old * frame.now_from_before * new_from_old.inverse();
  }
  for (Person& person : frame.people) transform(person, new_from_old);
}

void validate(const Frame& frame) {
  if (frame.people.size() > max_people) {
    throw Error("a frame holds {} people, but the limit is {}", frame.people.size(), max_people);
  }
  if (frame.state > FrameState::skipped) throw Error("a frame's state is unknown");
  require_in_range("the picture's size", {float(frame.width), float(frame.height)}, 0, max_coordinate);
  validate(frame.viewport);
  validate("the camera's motion", frame.now_from_before);
  for (const Person& person : frame.people) validate(person);
}

}  // namespace followspot
