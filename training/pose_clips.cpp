#include "training/pose_clips.hpp"

#include <set>

#include "io/json.hpp"
#include "io/line_reader.hpp"
#include "io/sequence.hpp"
#include "tracking/deepsort/body_graph.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view frames_suffix = "_frames_in.json";

// Labelled boxes differ between data sets, so each person gets the one around their joints.
void add_person(std::vector<Person>& people, uint64_t id, const Pose& pose) {
  const Box tight = extent(pose, [](const Joint& joint) { return joint.confidence > 0; });
  const Box box = Box::around(tight.centre(), 1.2F * tight.width, 1.1F * tight.height);
  if (id && body_of(pose, box)) people.push_back({{.box = box, .pose = pose}, {.id = id}});
}

PoseClip clip_of(const Sequence& sequence) {
  PoseClip clip{sequence.name};
  for (const Frame& frame : sequence.truth) {
    std::vector<Person>& people = clip.frames.emplace_back();
    for (const Person& person : frame.people) {
      if (person.pose) add_person(people, person.id, *person.pose);
    }
  }
  return clip;
}

// The neck, the top of the head and then COCO's order. An absent joint is at 0, 0.
Pose excerpt_pose(const Json& list) {
  constexpr int first = joint::left_shoulder - 2;
  const std::vector<float> values = as_floats(list, "a pose", size_t{2} * (coco_joint_count - first));
  Pose pose{};
  for (int i = first; i < coco_joint_count; ++i) {
    const Point at{values[2 * (i - first)], values[2 * (i - first) + 1]};
    pose[i] = {at.x, at.y, at == Point{} ? 0.F : 1.F};
  }
  return pose;
}

// Both files of poses are [clip][person][frame], and the second goes on from the first.
std::vector<PoseClip> read_excerpts(const fs::path& names_file) {
  const std::string stem = names_file.string().substr(0, names_file.string().size() - frames_suffix.size());
  std::vector<PoseClip> clips;
  fs::path path = names_file;
  try {
    for (const Json& images : Json::parse(open_input(path)))
      clips.push_back({fs::path(images.at(0).get<std::string>()).parent_path().filename()});
    for (const std::string_view part : {"_in.json", "_out.json"}) {
      path = stem + std::string(part);
      if (part == "_out.json" && !exists(path)) break;
      const Json poses = Json::parse(open_input(path));
      for (size_t i = 0; auto& [video, frames] : clips) {
        const size_t start = frames.size();
        for (uint64_t id = 1; const Json& person : poses.at(i++)) {
          frames.resize(std::max(frames.size(), start + person.size()));
          for (size_t at = start; const Json& list : person) add_person(frames[at++], id, excerpt_pose(list));
          ++id;
        }
      }
    }
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), describe(error));
  }
  return clips;
}

// PoseTrack's editions share videos, as 000003 and 000003_bonn_train.
std::string video_key(const PoseClip& clip) {
  const bool numbered = !clip.video.empty() && std::isdigit(static_cast<unsigned char>(clip.video.front()));
  return numbered ? clip.video.substr(0, clip.video.find('_')) : clip.video;
}

}  // namespace

std::vector<PoseClip> read_pose_clips(const fs::path& path) {
  std::set<fs::path> excerpts;
  if (is_directory(path)) {
    for (const fs::path& file : fs::recursive_directory_iterator(path)) {
      if (file.string().ends_with(frames_suffix)) excerpts.insert(file);
    }
  }
  std::vector<PoseClip> clips;
  for (const fs::path& file : excerpts) std::ranges::move(read_excerpts(file), std::back_inserter(clips));
  std::vector<fs::path> sequences;
  try {
    sequences = find_sequences(path);
  } catch (const Error&) {
    if (excerpts.empty()) throw;
  }
  for (const fs::path& file : sequences) clips.push_back(clip_of(read_sequence(file)));
  return clips;
}

std::vector<PoseClip> hold_out(std::vector<PoseClip>& clips, int nth) {
  std::map<std::string, bool> is_held;
  for (const PoseClip& clip : clips) is_held[video_key(clip)] = false;
  for (int count = 0; auto& [key, held] : is_held) held = nth > 0 && ++count % nth == 0;
  const auto rest =
      std::ranges::stable_partition(clips, [&](const PoseClip& clip) { return !is_held[video_key(clip)]; });
  std::vector<PoseClip> held(std::move_iterator(rest.begin()), std::move_iterator(rest.end()));
  clips.erase(rest.begin(), rest.end());
  return held;
}

}  // namespace followspot
