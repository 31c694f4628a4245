#include "io/sequence.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/line_reader.hpp"
#include "io/people_table.hpp"
#include "io/posetrack.hpp"
#include "io/track_file.hpp"
#include "io/value_text.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

constexpr int max_folder_depth = 4;

bool is_mot_folder(const fs::path& path) {
  return fs::exists(path / "seqinfo.ini") || fs::exists(path / "gt/gt.txt") ||
         fs::exists(path / "det/det.txt");
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry);
  }
  std::ranges::sort(entries);
  return entries;
}

struct SequenceInfo {
  int64_t length = 0;  // 0 if unknown
  std::string image_folder = "img1";
};

SequenceInfo read_info(const fs::path& path, Sequence& sequence) {
  SequenceInfo info;
  LineReader lines(path);
  for (std::string line; lines.next(line);) {
    const size_t split = line.find_first_of("=:");
    if (split == std::string::npos) continue;
    const std::string key(trimmed(line.substr(0, split))), value(trimmed(line.substr(split + 1)));
    const auto number = [&](double low, double high) {
      const std::optional<double> parsed = parse_number(value);
      if (parsed && *parsed >= low && *parsed <= high) return *parsed;
      lines.fail(
          std::format("{} is {}, but must be a number from {} to {:.0f}", key, excerpt(value), low, high));
    };
    const std::string name = lower_case(key);
    if (name == "framerate") sequence.rate = number(0.001, 1e6);
    if (name == "imwidth") sequence.width = int(number(1, max_coordinate));
    if (name == "imheight") sequence.height = int(number(1, max_coordinate));
    if (name == "seqlength") info.length = int64_t(number(1, max_frames));
    if (name == "imdir") info.image_folder = value;
  }
  return info;
}

// MOT16's classes: a person on a vehicle, a static person, a distractor and a reflection. MOT20 adds vehicles
// without a motor.
bool is_distractor(double kind, const Sequence& sequence) {
  return kind == 2 || kind == 7 || kind == 8 || kind == 12 ||
         (kind == 6 && sequence.name.starts_with("MOT20"));
}

void require_within_limit(const fs::path& path, int64_t length) {
  if (length > max_frames)
    throw Error("{} has {} frames, but the limit is {}", path.string(), length, max_frames);
}

void read_mot_truth(const fs::path& path, Sequence& sequence) {
  PeopleTable table(path);
  sequence.truth.resize(1);
  while (std::optional<Frame> row = table.next()) {
    const int64_t number = row->stamp.number;
    require_within_limit(path, number + 1);
    // MOT15 has three world coordinates where later sets have the class and the visibility.
    const std::vector<double> extras = table.extras();
    const bool classed = (extras.size() == 1 || extras.size() == 2) && extras[0] >= 1;
    const bool has_visibility = classed && extras.size() == 2 && extras[1] >= 0 && extras[1] <= 1;

    Person& person = row->people.front();
    const bool counts = person.score != 0 && (!classed || extras[0] == 1);
    if (counts) {
      if (person.id == 0) throw Error("{}: someone in frame {} has no id", path.string(), number + 1);
      person.score = has_visibility ? float(extras[1]) : 1;
    } else {
      person.score = classed && is_distractor(extras[0], sequence) ? 1 : 0;
    }
    sequence.truth.resize(number + 1);
    sequence.ignored.resize(number + 1);
    (counts ? sequence.truth : sequence.ignored)[number].people.push_back(std::move(person));
  }
}

// Of a track file that someone has corrected, say.
void read_tracks_as_truth(const fs::path& path, Sequence& sequence) {
  for (Frame& frame : read_tracks(path)) {
    require_within_limit(path, frame.stamp.number + 1);
    std::erase_if(frame.people, [](const Person& person) { return person.id == 0; });
    for (Person& person : frame.people) person.score = 1;
    sequence.width = frame.width;
    sequence.height = frame.height;
    sequence.truth.push_back({.people = std::move(frame.people)});
  }
}

// The pictures' names start at the data set's top, which is a few folders above the labels.
std::vector<fs::path> find_pictures(const fs::path& labels, const PoseTrackVideo& video) {
  if (video.images.empty() || std::ssize(video.images) != video.length) return {};
  fs::path top = fs::absolute(labels);
  for (int depth = 0; depth < max_folder_depth; ++depth) {
    top = top.parent_path();
    std::vector<fs::path> pictures;
    for (const auto& [number, image] : video.images) {
      if (!fs::is_regular_file(top / image.file)) break;
      pictures.push_back(top / image.file);
    }
    if (pictures.size() == video.images.size()) return pictures;
  }
  return {};
}

void read_posetrack_truth(const fs::path& path, Sequence& sequence) {
  PoseTrackVideo video = read_posetrack(path);
  require_within_limit(path, video.length);
  sequence.images = find_pictures(path, video);
  sequence.truth.resize(video.length, {.state = FrameState::skipped});
  for (auto& [number, image] : video.images) {
    sequence.width = image.width;
    sequence.height = image.height;
    if (!image.labelled) continue;
    Frame& frame = sequence.truth[number];
    frame.state = FrameState::detected;
    for (PoseTrackVideo::Annotation& annotation : image.people) {
      annotation.person.score = 1;
      if (annotation.person.id != 0 && annotation.person.box.area() > 0) {
        frame.people.push_back(std::move(annotation.person));
      }
    }
  }
}

// Brings every list of frames to the sequence's length.
void stamp_frames(Sequence& sequence, int64_t stated_length) {
  const int64_t used = std::max(std::ssize(sequence.truth), std::ssize(sequence.detections));
  if (stated_length > 0 && used > stated_length) {
    throw Error("{} has labels or detections in frame {}, but its seqLength is {}", sequence.name, used,
                stated_length);
  }
  sequence.open_ended = stated_length == 0 && sequence.images.empty();
  const int64_t length = stated_length > 0 ? stated_length : std::max(used, std::ssize(sequence.images));
  if (std::ssize(sequence.images) >= length) {
    sequence.images.resize(length);
  } else {
    sequence.images.clear();  // with some missing, the rest would belong to other frames
  }
  for (std::vector<Frame>* frames : {&sequence.truth, &sequence.ignored, &sequence.detections}) {
    if (frames->empty()) continue;
    frames->resize(length);
    for (int64_t number = 0; Frame& frame : *frames) {
      frame.stream = sequence.name;
      frame.stamp = {number, from_seconds(double(number) / sequence.rate)};
      frame.set_size(sequence.width, sequence.height);
      validate(frame);
      ++number;
    }
  }
}

Sequence read_mot_folder(const fs::path& folder) {
  if (!is_mot_folder(folder)) {
    throw Error("{} is no sequence: it has no seqinfo.ini, gt/gt.txt or det/det.txt", folder.string());
  }
  Sequence sequence{.name = sequence_name(folder)};
  SequenceInfo info;
  if (const fs::path path = folder / "seqinfo.ini"; fs::exists(path)) info = read_info(path, sequence);
  if (const fs::path path = folder / "gt/gt.txt"; fs::exists(path)) read_mot_truth(path, sequence);
  if (const fs::path path = folder / "det/det.txt"; fs::exists(path)) {
    sequence.detections = read_tracks(path);
    if (sequence.detections.empty()) sequence.detections.resize(1);
    for (Frame& frame : sequence.detections) {
      frame.run.clear();
      for (Person& person : frame.people) person.id = 0;
    }
  }
  if (const fs::path path = folder / "video.mp4"; fs::exists(path)) sequence.video = path;
  for (const fs::path& path : sorted_entries(folder / info.image_folder)) {
    const std::string extension = extension_of(path);
    if (extension == ".jpg" || extension == ".jpeg" || extension == ".png") sequence.images.push_back(path);
  }
  stamp_frames(sequence, info.length);
  return sequence;
}

void collect_sequences(const fs::path& folder, int depth, std::vector<fs::path>& found) {
  if (is_mot_folder(folder)) {
    found.push_back(folder);
    return;
  }
  // PoseTrack21 has the same videos again in its other folders, labelled for other tasks.
  const fs::path poses = folder / "posetrack_data";
  for (const fs::path& entry : sorted_entries(fs::is_directory(poses) ? poses : folder)) {
    if (looks_like_posetrack(entry)) found.push_back(entry);
    if (fs::is_directory(entry) && depth < max_folder_depth) collect_sequences(entry, depth + 1, found);
  }
}

}  // namespace

std::string sequence_name(const fs::path& path) {
  return fs::is_directory(path) ? (fs::absolute(path) / "").lexically_normal().parent_path().filename()
                                : path.stem();
}

Sequence read_sequence(const fs::path& path) {
  if (fs::is_directory(path)) return read_mot_folder(path);
  Sequence sequence{.name = sequence_name(path)};
  const std::string extension = extension_of(path);
  if (extension == ".json") {
    read_posetrack_truth(path, sequence);
  } else if (extension != ".jsonl" && PeopleTable(path).is_mot()) {
    read_mot_truth(path, sequence);
  } else {
    read_tracks_as_truth(path, sequence);
  }
  stamp_frames(sequence, extension == ".json" ? std::ssize(sequence.truth) : 0);
  return sequence;
}

std::vector<fs::path> find_sequences(const fs::path& path) {
  if (!fs::is_directory(path)) {
    open_input(path);
    const fs::path whole = fs::absolute(path).lexically_normal(), folder = whole.parent_path().parent_path();
    return {whole == folder / "gt/gt.txt" ? folder : path};
  }
  std::vector<fs::path> found;
  collect_sequences(path, 0, found);
  if (found.empty()) throw Error("{} holds no MOTChallenge folder and no PoseTrack file", path.string());
  return found;
}

}  // namespace followspot
