#include <set>

#include "core/text.hpp"
#include "io/codec.hpp"
#include "io/json.hpp"
#include "io/line_reader.hpp"
#include "io/posetrack.hpp"

namespace followspot {
namespace {

using Annotation = PoseTrackVideo::Annotation;

using AnnotationsByImage = std::map<int64_t, std::vector<Annotation>>;

constexpr size_t max_file_bytes = size_t{4} << 30;
constexpr int max_nesting = 32;

// The joints' extent and the margin that PoseTrack18's own boxes have.
Box box_around(const Pose& joints) {
  const Box tight = extent(joints, [](const Joint& joint) { return joint.point() != Point{}; });
  return Box::around(tight.centre(), 1.3F * tight.width, 1.3F * tight.height);
}

// Fills in what the file has left out.
void complete(Annotation& annotation) {
  Person& person = annotation.person;
  if (!person.pose && annotation.joints != Pose{}) person.pose = coco_from_posetrack(annotation.joints);
  if (person.box == Box{}) person.box = box_around(annotation.joints);
  if (person.box == Box{}) person.box = annotation.head;
}

std::optional<Pose> parse_pose(const Json& object, const char* name) {
  if (list_or_empty(object, name).empty()) return std::nullopt;
  const std::vector<float> values = as_floats(field(object, name), name, 3 * joint_count);
  Pose pose;
  for (int i = 0; i < joint_count; ++i) pose[i] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
  return pose;
}

// Ids are one too high here, so that 0 stands for none.
Annotation parse_annotation(const Json& object) {
  Annotation annotation{.person = {
                            .score = float_or(object, "score", 1),
                            .pose = parse_pose(object, "coco_keypoints"),
                            .id = uint64_t(whole_or(object, "track_id", -1, -1, max_id) + 1),
                            .predicted = flag_or(object, "predicted", false),
                            .name = text_or_empty(object, "name"),
                        }};
  const auto box = [&](const char* name) {
    return list_or_empty(object, name).empty() ? Box{} : as_box(field(object, name), name);
  };
  annotation.person.box = box("bbox");
  annotation.head = box("bbox_head");
  annotation.joints = parse_pose(object, "keypoints").value_or(Pose{});
  // COCO's flag of 2 means visible.
  for (Joint& joint : annotation.joints) joint.confidence = std::min(joint.confidence, 1.F);
  if (const Json& list = list_or_empty(object, "scores"); !list.empty()) {
    const std::vector<float> scores = as_floats(list, "scores", joint_count);
    for (int i = 0; i < joint_count; ++i) {
      if (annotation.joints[i].point() != Point{}) annotation.joints[i].confidence = scores[i];
    }
  }
  complete(annotation);
  return annotation;
}

std::vector<Polygon> parse_ignored(const Json& image) {
  const Json &xs = list_or_empty(image, "ignore_regions_x"), &ys = list_or_empty(image, "ignore_regions_y");
  if (xs.size() != ys.size()) throw Error("ignore_regions_x and ignore_regions_y differ in length");
  std::vector<Polygon> polygons;
  const auto add = [&](const Json& x_list, const Json& y_list) {
    const std::vector<float> x = as_floats(x_list, "ignore_regions_x");
    if (x.size() < 3) return;
    const std::vector<float> y = as_floats(y_list, "ignore_regions_y", x.size());
    Polygon& polygon = polygons.emplace_back();
    for (size_t i = 0; i < x.size(); ++i) polygon.push_back({x[i], y[i]});
  };
  if (!xs.empty() && xs[0].is_number()) {
    add(xs, ys);
  } else {
    for (size_t i = 0; i < xs.size(); ++i) add(xs[i], ys[i]);
  }
  return polygons;
}

// PoseTrack's image ids hold the data set and the video above the frame's four digits. Ours are the frame.
int64_t frame_of(int64_t image_id) { return image_id > max_frame_number ? image_id % 10'000 : image_id; }

// Takes each annotation out as it is parsed: as JSON values they would need eight times the memory.
Json parse_document(std::istream& file, AnnotationsByImage& annotations) {
  using Event = Json::parse_event_t;
  std::string key;  // at the top level
  return Json::parse(file, [&](int depth, Event event, Json& value) {
    if (depth > max_nesting) throw Error("it is nested more than {} deep", max_nesting);
    if (depth == 1 && event == Event::key) key = value;
    if (depth == 1 && event == Event::value && key == "followspot_version") {
      require_known_version({{key, value}}, key.c_str());
    }
    if (depth != 2 || key != "annotations" || (event != Event::object_end && event != Event::value))
      return true;
    annotations[as_whole(field(value, "image_id"), "image_id", 0, max_id)].push_back(parse_annotation(value));
    return false;
  });
}

void parse_official(const Json& root, AnnotationsByImage& annotations, PoseTrackVideo& video) {
  if (!list_or_empty(root, "annotations").empty()) throw Error("\"annotations\" must be a list of objects");
  std::set<int64_t> image_ids;
  for (const Json& object : list_or_empty(root, "images")) {
    const int64_t id = as_whole(field(object, object.contains("id") ? "id" : "frame_id"), "id", 0, max_id);
    const auto size = [&](const char* name) {
      return int(whole_or(object, name, 0, 0, int(max_coordinate)));
    };
    PoseTrackVideo::Image image{flag_or(object, "is_labeled", true), size("width"), size("height"),
                                text_or_empty(object, "file_name"), parse_ignored(object)};
    image_ids.insert(id);
    if (!video.images.emplace(frame_of(id), std::move(image)).second) {
      throw Error("it has frame {} twice; a file must hold one video", frame_of(id));
    }
    if (const Json& name = field(object, "vid_id"); name.is_string()) video.name = name;
    video.length = std::max(video.length, whole_or(object, "nframes", 0, 0, max_frame_number));
  }
  for (auto& [id, people] : annotations) {
    // A recording that was killed has no list of images.
    if (!image_ids.empty() && !image_ids.contains(id)) throw Error("image_id {} is not among the images", id);
    std::ranges::move(std::exchange(people, {}), std::back_inserter(video.images[frame_of(id)].people));
  }
}

// From PoseTrack2017's names, such as l_wrist.
int joint_named(const Json& value) {
  std::string name = value.is_string() ? value.get<std::string>() : "";
  if (name.starts_with("l_")) name.replace(0, 1, "left");
  if (name.starts_with("r_")) name.replace(0, 1, "right");
  if (name == "neck" || name == "head_bottom") return joint::head_bottom;
  if (name == "head_top") return joint::head_top;
  const auto* found = std::ranges::find(joint_names, name);
  if (found == joint_names.end()) throw Error("the joint {} is unknown", excerpt(name));
  return int(found - joint_names.begin());
}

void parse_named_joints(const Json& root, PoseTrackVideo& video) {
  std::vector<int> slots;
  for (const Json& name : list_or_empty(root, "joints")) slots.push_back(joint_named(name));
  video.name = text_or_empty(root, "name");
  video.length = whole_or(root, "num_frames", 0, 0, max_frame_number);
  for (const Json& object : list_or_empty(root, "poses")) {
    Annotation annotation{
        .person = {.score = 1, .id = uint64_t(as_whole(field(object, "id"), "id", 0, max_id) + 1)}};
    if (!list_or_empty(object, "head_rect").empty()) {
      const std::vector<float> corners = as_floats(field(object, "head_rect"), "head_rect", 4);
      annotation.head = Box::between({corners[0], corners[1]}, {corners[2], corners[3]});
    }
    const Json& joints = list_or_empty(object, "keypoints");
    if (joints.size() != slots.size())
      throw Error("a pose has {} joints, not {}", joints.size(), slots.size());
    for (size_t i = 0; i < slots.size(); ++i) {
      const std::vector<float> values = as_floats(joints[i], "keypoints", 3);
      if (values[2] > 0) annotation.joints[slots[i]] = {values[0], values[1], 1};
    }
    complete(annotation);
    const int64_t frame = as_whole(field(object, "frame"), "frame", 1, max_frame_number) - 1;
    video.images[frame].people.push_back(std::move(annotation));
  }
}

// Ids keep the file's values, unless they start at 0.
void settle_ids(PoseTrackVideo& video) {
  std::vector<uint64_t*> ids;
  for (auto& [number, image] : video.images) {
    for (Annotation& annotation : image.people) {
      if (annotation.person.id != 0) ids.push_back(&annotation.person.id);
    }
  }
  if (std::ranges::any_of(ids, [](const uint64_t* id) { return *id == 1; })) return;
  for (uint64_t* id : ids) --*id;
}

PoseTrackVideo parse_video(std::istream& file) {
  AnnotationsByImage annotations;
  const Json root = parse_document(file, annotations);
  PoseTrackVideo video;
  if (root.contains("annotations")) {
    parse_official(root, annotations, video);
  } else if (root.contains("poses")) {
    parse_named_joints(root, video);
  } else {
    throw Error("this is no PoseTrack file: it has no \"annotations\"");
  }
  settle_ids(video);
  for (const auto& [number, image] : video.images) {
    video.length = std::max(video.length, number + 1);
    Frame frame;
    for (const Annotation& annotation : image.people) frame.people.push_back(annotation.person);
    validate(frame);
  }
  return video;
}

}  // namespace

PoseTrackVideo read_posetrack(const std::filesystem::path& path) {
  std::ifstream file = open_input(path);
  try {
    if (file_size(path) > max_file_bytes) throw Error("it is over the limit of {} GB", max_file_bytes >> 30);
    return parse_video(file);
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), describe(error));
  }
}

bool looks_like_posetrack(const std::filesystem::path& path) {
  if (extension_of(path) != ".json" || !is_regular_file(path)) return false;
  std::string start(4096, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return std::ranges::any_of(std::array{R"("images")", R"("annotations")", R"("categories")", R"("poses")"},
                             [&](const char* key) { return start.find(key) != std::string::npos; });
}

}  // namespace followspot
