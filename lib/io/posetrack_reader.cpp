#include "io/posetrack_reader.hpp"

#include "core/text.hpp"
#include "io/codec.hpp"
#include "io/foreign_labels.hpp"
#include "io/line_reader.hpp"
#include "io/posetrack_annotation.hpp"

namespace followspot {
namespace {

using Annotation = PoseTrackVideo::Annotation;

constexpr int max_nesting = 32;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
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

// By its name, or by its joints where it has a name such as "player".
bool is_person(const Json& category) {
  for (const char* key : {"name", "supercategory"}) {
    if (names_people(text_or_empty(category, key))) return true;
  }
  const Json& joints = list_or_empty(category, "keypoints");
  return joints.size() >= 12 && std::ranges::count(parse_layout(joints, true).slots, -1) == 0;
}

}  // namespace

// The first pass over the file. It takes each image and annotation out of the document as soon as it is
// parsed.
class PoseTrackReader::Indexer {
 public:
  explicit Indexer(PoseTrackReader& reader) : reader_(reader) {}

  void run() {
    const Json root = Json::parse(
        reader_.file_, [this](int depth, Event event, Json& value) { return keeps(depth, event, value); });
    reader_.named_joints_ = !root.contains("annotations");
    if (reader_.named_joints_ && !root.contains("poses"))
      throw Error("this is no PoseTrack file, nor a COCO one: it has no \"annotations\"");
    for (const char* name : {"annotations", "images", "poses"}) {
      if (!list_or_empty(root, name).empty()) throw Error("\"{}\" must be a list of objects", name);
    }
    if (reader_.named_joints_) {
      settle_named_joints(root);
    } else {
      settle_categories(list_or_empty(root, "categories"));
      settle_frames();
    }
    std::ranges::sort(reader_.entries_, {},
                      [](const Entry& entry) { return std::pair(entry.frame, entry.offset); });
    PoseTrackVideo& video = reader_.video_;
    for (const Entry& entry : reader_.entries_) video.images.try_emplace(entry.frame);
    if (!video.images.empty()) video.length = std::max(video.length, video.images.rbegin()->first + 1);
  }

 private:
  using Event = Json::parse_event_t;

  bool keeps(int depth, Event event, const Json& value) {
    if (depth > max_nesting) throw Error("it is nested more than {} deep", max_nesting);
    if (depth == 0 && event == Event::array_start)
      throw Error("this is no PoseTrack file, nor a COCO one: it is a bare list");
    if (depth == 1 && event == Event::key) section_ = value;
    is_ours_ |= section_ == "followspot_version";
    if (depth == 1 && event == Event::value && section_ == "followspot_version")
      require_known_version({{section_, value}}, section_.c_str());
    if (!is_one_of(section_, {"annotations", "images", "poses"})) return true;

    if (depth == 2 && event == Event::object_start) offset_ = int64_t(reader_.file_.tellg()) - 1;
    if (depth == 3 && event == Event::key)
      return !is_one_of(value.get_ref<const std::string&>(),
                        {"bbox", "keypoints", "coco_keypoints", "scores", "segmentation"});
    if (depth != 2 || event != Event::object_end) return true;
    if (section_ == "images") add_image(value);
    if (section_ == "annotations" && !flag_or(value, "iscrowd", false)) {
      reader_.entries_.push_back({as_whole(field(value, "image_id"), "image_id", 0, max_id), offset_,
                                  whole_or(value, "category_id", -1, 0, max_id)});
      note_person(whole_or(value, "track_id", -1, -1, max_id), list_or_empty(value, "bbox_head"), false);
      reader_.has_names_ |= value.contains("name");
    }
    if (section_ == "poses") {
      poses_.push_back({as_whole(field(value, "frame"), "frame", 1, max_frame_number) - 1, offset_});
      note_person(as_whole(field(value, "id"), "id", 0, max_id), list_or_empty(value, "head_rect"), true);
    }
    return false;
  }

  void note_person(int64_t id, const Json& head, bool as_corners) {
    reader_.has_ids_ |= id >= 0;
    reader_.ids_from_zero_ |= id == 0;
    if (head.empty()) return;
    const Box box = as_box(head, as_corners ? "head_rect" : "bbox_head");
    reader_.has_head_boxes_ |=
        (as_corners ? Box::between({box.x, box.y}, {box.width, box.height}) : box).area() > 0;
  }

  void add_image(const Json& object) {
    const int64_t id = as_whole(field(object, object.contains("id") ? "id" : "frame_id"), "id", 0, max_id);
    const auto size = [&](const char* name) {
      return int(whole_or(object, name, 0, 0, int(max_coordinate)));
    };
    PoseTrackVideo::Image image{flag_or(object, "is_labeled", true), size("width"), size("height"),
                                text_or_empty(object, "file_name"), parse_ignored(object)};
    if (const Json& time = field(object, "pts"); !time.is_null())
      image.time = Time(as_whole(time, "pts", -max_time.count(), max_time.count()));
    if (!images_.emplace(id, std::move(image)).second) throw Error("it has the image {} twice", id);
    if (is_ours_ && flag_or(object, "cut", false)) reader_.cuts_.insert(frame_of(id));

    PoseTrackVideo& video = reader_.video_;
    if (const Json& name = field(object, "vid_id"); name.is_string()) video.name = name;
    video.length = std::max(video.length, whole_or(object, "nframes", 0, 0, max_frame_number));
    posetrack_images_ |= object.contains("vid_id") || object.contains("is_labeled");
    if (object.contains("video_id") && videos_.insert(object["video_id"].dump()).second && videos_.size() > 1)
      throw Error("its images have more than one video_id; a file must hold one video");
  }

  // Keeps only the people. A file is COCO's if it has categories and nothing that only PoseTrack has.
  void settle_categories(const Json& categories) {
    const auto names_head = [](const Json& category) {
      return std::ranges::count(list_or_empty(category, "keypoints"), Json("head_top")) > 0;
    };
    const bool posetrack_ids = !images_.empty() && images_.rbegin()->first > max_frame_number;
    reader_.coco_ = !categories.empty() && !posetrack_images_ && !posetrack_ids &&
                    std::none_of(categories.begin(), categories.end(), names_head);
    std::vector<Entry>& entries = reader_.entries_;
    auto& layouts = reader_.layouts_;
    if (categories.empty()) {
      for (const Entry& entry : entries) layouts.try_emplace(entry.category);
      if (layouts.size() - layouts.count(-1) > 1)
        throw Error("it has several category_ids, but no \"categories\" that say which is a person");
      for (auto& [id, layout] : layouts) layout = parse_layout({}, false);
      return;
    }
    for (const Json& category : categories) {
      if (!is_person(category)) continue;
      const JointSlots layout = parse_layout(list_or_empty(category, "keypoints"), reader_.coco_);
      layouts.emplace(-1, layout);
      layouts.emplace(whole_or(category, "id", 1, 0, max_id), layout);
    }
    if (layouts.empty()) {
      throw Error("none of its categories is \"person\"; the first is {}",
                  excerpt(text_or_empty(categories.front(), "name")));
    }
    std::erase_if(entries, [&](const Entry& entry) { return !layouts.contains(entry.category); });
  }

  // COCO's image ids are arbitrary, so in other tools' files they only give the order.
  void settle_frames() {
    std::map<int64_t, int64_t> frames;  // by image id
    while (!images_.empty()) {
      auto image = images_.extract(images_.begin());
      const int64_t frame = reader_.coco_ && !is_ours_ ? std::ssize(frames) : frame_of(image.key());
      frames.emplace(std::exchange(image.key(), frame), frame);
      if (!reader_.video_.images.insert(std::move(image)).inserted)
        throw Error("it has frame {} twice; a file must hold one video", frame);
    }
    // A recording that was killed has no list of images.
    reader_.lists_images_ = !frames.empty();
    for (Entry& entry : reader_.entries_) {
      const auto found = frames.find(entry.frame);
      if (!frames.empty() && found == frames.end())
        throw Error("image_id {} is not among the images", entry.frame);
      entry.frame = frames.empty() ? frame_of(entry.frame) : found->second;
    }
  }

  void settle_named_joints(const Json& root) {
    const Json& names = list_or_empty(root, "joints");
    const JointSlots& layout = reader_.layouts_[-1] = parse_layout(names, false);
    if (const auto unknown = std::ranges::find(layout.slots, -1); unknown != layout.slots.end())
      throw Error("the joint {} is unknown", excerpt(names[unknown - layout.slots.begin()].dump()));
    reader_.entries_ = std::move(poses_);
    reader_.video_.name = text_or_empty(root, "name");
    reader_.video_.length = whole_or(root, "num_frames", 0, 0, max_frame_number);
  }

  PoseTrackReader& reader_;
  std::string section_;                              // the key at the top level
  int64_t offset_ = 0;                               // of the object that is being parsed in that section
  std::map<int64_t, PoseTrackVideo::Image> images_;  // by id
  std::vector<Entry> poses_;
  std::set<std::string> videos_;
  bool posetrack_images_ = false, is_ours_ = false;
};

PoseTrackReader::PoseTrackReader(const std::filesystem::path& path) : path_(path), file_(open_input(path)) {
  try {
    Indexer(*this).run();
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), describe(error));
  }
}

std::vector<Annotation> PoseTrackReader::people(int64_t frame) {
  std::vector<Annotation> people;
  try {
    const auto entries = std::ranges::equal_range(entries_, frame, {}, &Entry::frame);
    if (entries.size() > max_people)
      throw Error("it holds more than {} people, which is the limit", max_people);
    Frame checked;
    for (const Entry& entry : entries) {
      Json object;
      file_.clear();
      file_.seekg(entry.offset) >> object;
      const auto parse = named_joints_ ? parse_named_pose : parse_annotation;
      Person& person = people.emplace_back(parse(object, layouts_.at(entry.category))).person;
      if (person.id != 0 && !ids_from_zero_)
        --person.id;  // ids keep the file's values, unless they start at 0
      checked.people.push_back(person);
    }
    validate(checked);
  } catch (const std::exception& error) {
    throw Error("{}, frame {}: {}", path_.string(), frame, describe(error));
  }
  return people;
}

PoseTrackVideo read_posetrack(const std::filesystem::path& path) {
  PoseTrackReader reader(path);
  PoseTrackVideo video = reader.video();
  for (auto& [number, image] : video.images) image.people = reader.people(number);
  return video;
}

bool looks_like_posetrack(const std::filesystem::path& path) {
  if (extension_of(path) != ".json" || !is_regular_file(path)) return false;
  std::string start(4096, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return std::ranges::any_of(std::array{R"("images")", R"("annotations")", R"("categories")", R"("poses")"},
                             [&](const char* key) { return start.find(key) != std::string::npos; });
}

}  // namespace followspot
