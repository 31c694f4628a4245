// A folder with a file for each frame: ours, OpenPose's own, or Pose2Sim's.
#include "core/joint_layout_json.hpp"
#include "core/text.hpp"
#include "io/codec.hpp"
#include "io/foreign_labels.hpp"
#include "io/json.hpp"
#include "io/labels.hpp"
#include "io/line_reader.hpp"
#include "io/value_text.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

// Where COCO's joints are in OpenPose's own two orders.
constexpr std::array<int, coco_joint_count> in_body_25{0, 16, 15, 18, 17, 5,  2,  6, 3,
                                                       7, 4,  12, 9,  13, 10, 14, 11};
constexpr std::array<int, coco_joint_count> in_coco_18{0, 15, 14, 17, 16, 5, 2,  6, 3,
                                                       7, 4,  11, 8,  12, 9, 13, 10};

// The last number in the file's name.
std::optional<double> frame_of(const fs::path& path) {
  const std::string name = path.stem();
  const size_t end = name.find_last_of("0123456789") + 1;
  const size_t start = end == 0 ? 0 : name.find_last_not_of("0123456789", end - 1) + 1;
  return parse_number(std::string_view(name).substr(start, end - start));
}

JointLayout layout_of(size_t joints) {
  for (const char* name : {"halpe", "wholebody"}) {
    if (JointLayout layout = JointLayout::standard(name); size_t(layout.size()) == joints) return layout;
  }
  return {};
}

Pose parse_pose(const std::vector<float>& values, const JointLayout& layout) {
  const auto count = int(values.size() / 3);
  const bool in_order = count == layout.size();
  if (values.size() % 3 != 0 || !(in_order || (layout == JointLayout() && (count == 18 || count == 25))))
    throw Error(
        "\"pose_keypoints_2d\" has {} numbers, but must have 3 for each of 17, 18, 25, 26 or 133 joints",
        values.size());
  Pose pose(layout.size());
  for (int i = 0; i < pose.size(); ++i) {
    const int at = 3 * (in_order ? i : count == 18 ? in_coco_18[i] : in_body_25[i]);
    pose[i] = {values[at], values[at + 1], values[at + 2]};
  }
  return pose;
}

// Pose2Sim writes Python's NaN, which JSON lacks, for joints that are absent.
std::string without_nan(std::string text) {
  if (text.find("followspot_version") != std::string::npos) return text;  // in ours it could be a name
  for (size_t at = 0; (at = text.find("NaN", at)) != std::string::npos;) text.replace(at, 3, "0.0");
  return text;
}

class OpenPoseSource : public Source {
 public:
  explicit OpenPoseSource(const fs::path& folder) {
    for (const fs::path& path : sorted_entries(folder)) {
      const std::optional<double> number = frame_of(path);
      if (extension_of(path) != ".json" || !number) continue;
      if (*number > max_frame_number)
        throw Error("{}: the highest frame number is {}", path.string(), max_frame_number);
      if (const auto [other, is_new] = files_.try_emplace(int64_t(*number), path); !is_new)
        throw Error("both {} and {} stand for frame {}; keep one", other->second.string(), path.string(),
                    other->first);
    }
    if (files_.empty())
      throw Error("{} is a folder, but has none of OpenPose's numbered .json files", folder.string());
  }

  std::optional<Frame> next() override {
    if (files_.empty()) return std::nullopt;
    const auto first = files_.extract(files_.begin());
    std::ifstream file = open_input(first.mapped());
    try {
      return parse_frame(Json::parse(without_nan({std::istreambuf_iterator(file), {}})), first.key());
    } catch (const std::exception& error) {
      throw Error("{}: {}", first.mapped().string(), describe(error));
    }
  }

  bool may_have_names() const override { return true; }

 private:
  Frame parse_frame(const Json& object, int64_t number) {
    require_known_version(object, "followspot_version");
    if (!object.contains("people")) throw Error("this is no OpenPose file: it has no \"people\"");
    const Json& joints = field(object, "joints");
    if (!joints.is_null()) layout_ = parse_joint_layout(joints);
    Frame frame{.stamp = {number, no_time}};
    for (const Json& person : list_or_empty(object, "people")) {
      // Pose2Sim keeps the place of someone who is absent with an empty entry, or one without joints.
      if (list_or_empty(person, "pose_keypoints_2d").empty()) continue;
      const std::vector<float> values = as_floats(field(person, "pose_keypoints_2d"), "pose_keypoints_2d");
      if (joints.is_null() && frame.people.empty()) layout_ = layout_of(values.size() / 3);
      const Pose pose = parse_pose(values, layout_);
      if (pose == Pose(pose.size()) && !person.contains("box")) continue;
      const Json &box = field(person, "box"), &ids = list_or_empty(person, "person_id");
      const int64_t id = ids.empty() ? -1 : as_whole(ids[0], "person_id", -1, max_id - 1);
      frame.people.push_back({
          {.box = box.is_null() ? box_around(pose) : as_box(box, "box"),
           .score = float_or(person, "score", 1),
           .pose = pose},
          // OpenPose counts from 0.
          {.id = uint64_t(object.contains("followspot_version") ? std::max<int64_t>(id, 0) : id + 1),
           .name = text_or_empty(person, "name")},
      });
      has_ids_ |= frame.people.back().id != 0;
    }
    frame.layout = layout_;
    if (has_ids_) frame.run = unnamed_run;
    validate(frame);
    return frame;
  }

  std::map<int64_t, fs::path> files_;  // by frame
  JointLayout layout_;
  bool has_ids_ = false;
};

}  // namespace

std::unique_ptr<Source> openpose_source(const fs::path& path) {
  return std::make_unique<OpenPoseSource>(path);
}

}  // namespace followspot
