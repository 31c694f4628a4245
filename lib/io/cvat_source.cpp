// CVAT's XML, as it is exported for video or for images. The shapes of one group are one person.
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/codec.hpp"
#include "io/foreign_labels.hpp"
#include "io/value_text.hpp"
#include "io/xml_reader.hpp"

namespace followspot {
namespace {

// One person in one frame.
struct Shape {
  std::optional<Box> box;
  std::optional<Pose> pose;
  bool occluded = false;
  std::string name;
};

// A group, or a track or a shape that is in none.
struct Owner {
  enum Kind { group, track, shape } kind;
  int64_t number;

  auto operator<=>(const Owner&) const = default;
};

// The file is in the order of people, not of frames, so all of it is read at once.
class CvatSource : public Source, XmlHandler {
 public:
  explicit CvatSource(const std::filesystem::path& path) : path_(path) {
    read_xml(path, *this);
    if (frames_.empty() && !other_label_.empty())
      throw Error("{}: none of its boxes is a \"person\"; the first is {}", path.string(),
                  excerpt(other_label_));
    if (last_frame_ >= 0) frames_.try_emplace(last_frame_);
    layout_ = JointLayout::from_names(extra_joints_);
  }

  std::optional<Frame> next() override {
    if (frames_.empty()) return std::nullopt;
    auto first = frames_.extract(frames_.begin());
    Frame frame{.stream = stream_, .stamp = {first.key(), no_time}, .layout = layout_};
    frame.set_size(width_, height_);
    if (highest_group_ > 0 || tracks_ > 0) frame.run = unnamed_run;
    for (auto& [owner, shape] : first.mapped()) {
      if (shape.pose) shape.pose->resize(layout_.size());
      const int64_t id = owner.kind == Owner::group   ? owner.number
                         : owner.kind == Owner::track ? highest_group_ + owner.number
                                                      : 0;
      frame.people.push_back(
          {{.box = shape.box ? *shape.box : box_around(*shape.pose), .score = 1, .pose = shape.pose},
           {.id = uint64_t(id), .name = std::move(shape.name)},
           {.predicted = shape.occluded}});
    }
    try {
      validate(frame);
    } catch (const Error& error) {
      throw Error("{}, frame {}: {}", path_.string(), frame.stamp.number, error.what());
    }
    return frame;
  }

  bool may_have_names() const override { return has_names_; }

 private:
  void open(std::string_view element, const XmlAttributes& attributes) override {
    if (elements_.empty() && element != "annotations")
      throw Error("this is no CVAT file: it begins with {}, not with \"annotations\"", excerpt(element));
    const std::string parent = elements_.empty() ? "" : elements_.back();
    elements_.emplace_back(element);
    if (parent == "annotations" && (element == "track" || element == "image")) {
      require_one_video(attributes.text("task_id"));
      if (element == "track") label_and_group(attributes, Owner::track);
      if (element == "image") open_image(attributes);
    } else if ((parent == "track" || parent == "image") && (element == "box" || element == "skeleton")) {
      if (parent == "track") frame_ = attributes.whole("frame", max_frame_number);
      if (parent == "image") label_and_group(attributes, Owner::shape);
      shape_ = {};
      if (element == "box") open_box(attributes);
      in_shape_ = !attributes.flag("outside");
    } else if (parent == "skeleton" && element == "points") {
      add_joint(attributes);
    } else if (element == "attribute") {
      is_name_ = lower_case(attributes.text("name")) == "name" && parent != "points";
    }
  }

  void close(std::string_view element, std::string_view text) override {
    elements_.pop_back();
    const std::string parent = elements_.empty() ? "" : elements_.back();
    if (element == "attribute" && is_name_) shape_.name = valid_utf8(std::string(text));
    if ((element == "box" || element == "skeleton") && std::exchange(in_shape_, false)) add_shape();
    if (parent == "task" && element == "name") stream_ = valid_utf8(std::string(text));
    if ((parent == "task" || parent == "job") && element == "stop_frame")
      last_frame_ = parse_whole(text, element, -1, max_frame_number);
    if (parent == "original_size")
      (element == "width" ? width_ : height_) = int(parse_whole(text, element, 0, int(max_coordinate)));
  }

  void require_one_video(std::string_view task) {
    if (!task_) task_ = task;
    if (*task_ != task) throw Error("it has more than one task_id; export each task by itself");
  }

  void open_image(const XmlAttributes& attributes) {
    frame_ = attributes.whole("id", max_frame_number);
    width_ = int(attributes.whole("width", int(max_coordinate)));
    height_ = int(attributes.whole("height", int(max_coordinate)));
  }

  void label_and_group(const XmlAttributes& attributes, Owner::Kind if_alone) {
    label_ = attributes.text("label");
    const int64_t group = attributes.text("group_id").empty() ? 0 : attributes.whole("group_id", max_id / 2);
    owner_ = group > 0 ? Owner{Owner::group, group}
                       : Owner{if_alone, ++(if_alone == Owner::track ? tracks_ : shapes_)};
    highest_group_ = std::max(highest_group_, group);
  }

  void open_box(const XmlAttributes& attributes) {
    if (!names_people(label_)) {
      if (other_label_.empty()) other_label_ = label_;
      return;
    }
    shape_.box = Box::between({attributes.coordinate("xtl"), attributes.coordinate("ytl")},
                              {attributes.coordinate("xbr"), attributes.coordinate("ybr")});
    shape_.occluded = attributes.flag("occluded");
  }

  void add_joint(const XmlAttributes& attributes) {
    const int index = joint_index(joint_name(attributes.text("label")));
    if (attributes.flag("outside")) return;
    const std::string_view point = attributes.text("points");
    const size_t comma = point.find(',');
    if (comma == std::string_view::npos)
      throw Error("points is {}, but must be like \"10.5,20\"", excerpt(point));
    if (!shape_.pose) shape_.pose.emplace();
    if (index >= shape_.pose->size()) shape_.pose->resize(index + 1);
    (*shape_.pose)[index] = {parse_coordinate(point.substr(0, comma), "x"),
                             parse_coordinate(point.substr(comma + 1), "y"), 1};
  }

  int joint_index(const std::string& name) {
    if (const auto* found = std::ranges::find(coco_joint_names, name); found != coco_joint_names.end())
      return int(found - coco_joint_names.begin());
    const auto place = int(std::ranges::find(extra_joints_, name) - extra_joints_.begin());
    if (place == std::ssize(extra_joints_)) {
      if (!JointLayout::is_valid_name(name) || parse_number(name))
        throw Error("a skeleton has the point {}; name its points after the joints, such as left_wrist",
                    excerpt(name));
      extra_joints_.push_back(name);
      if (coco_joint_count + place >= JointLayout::max_size)
        throw Error("it has more than {} joints", JointLayout::max_size);
    }
    return coco_joint_count + place;
  }

  void add_shape() {
    if (!shape_.box && !shape_.pose) return;
    Shape& whole = frames_[frame_][owner_];
    if ((shape_.box && whole.box) || (shape_.pose && whole.pose)) {
      throw Error("frame {} has two {} in {} {}; each person needs their own", frame_,
                  shape_.box ? "boxes" : "skeletons", owner_.kind == Owner::group ? "group" : "track",
                  owner_.number);
    }
    if (shape_.box) whole.box = shape_.box, whole.occluded = shape_.occluded;
    if (shape_.pose) whole.pose = std::move(shape_.pose);
    if (!shape_.name.empty()) whole.name = std::move(shape_.name), has_names_ = true;
  }

  std::filesystem::path path_;
  std::map<int64_t, std::map<Owner, Shape>> frames_;
  std::string stream_, other_label_;  // the second is of the first box that is not a person
  std::optional<std::string> task_;
  int width_ = 0, height_ = 0;
  int64_t last_frame_ = -1, highest_group_ = 0;
  int64_t tracks_ = 0, shapes_ = 0;  // that are in no group
  std::vector<std::string> extra_joints_;
  JointLayout layout_;
  bool has_names_ = false;

  // Where the parser is.
  std::vector<std::string> elements_;
  std::string label_;
  Owner owner_{};
  int64_t frame_ = 0;
  Shape shape_;
  bool in_shape_ = false, is_name_ = false;
};

}  // namespace

std::unique_ptr<Source> cvat_source(const std::filesystem::path& path) {
  return std::make_unique<CvatSource>(path);
}

}  // namespace followspot
