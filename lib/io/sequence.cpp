#include "io/sequence.hpp"

#include "core/error.hpp"
#include "io/labels.hpp"
#include "io/line_reader.hpp"
#include "io/posetrack.hpp"
#include "io/track_file.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

constexpr int max_folder_depth = 4;

std::vector<Frame> read_detections(const fs::path& path) {
  std::vector<Frame> frames = read_tracks(path);
  if (frames.empty()) frames.resize(1);
  for (Frame& frame : frames) {
    frame.run.clear();
    for (Person& person : frame.people) person.id = 0;
  }
  return frames;
}

// Brings every list of frames to the sequence's length.
void stamp_frames(Sequence& sequence, int64_t length) {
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
  std::vector<Frame> truth, ignored;
  Sequence sequence = read_labels(path, [&](Labels labels) {
    truth.push_back({.state = labels.labelled ? FrameState::detected : FrameState::skipped,
                     .people = std::move(labels.truth)});
    ignored.push_back({.people = std::move(labels.ignored)});
  });
  const int64_t length = std::ssize(truth);
  const bool folder = fs::is_directory(path);
  if (!folder || fs::exists(path / "gt/gt.txt")) sequence.truth = std::move(truth);
  if (!std::ranges::all_of(ignored, &std::vector<Person>::empty, &Frame::people))
    sequence.ignored = std::move(ignored);
  if (folder && fs::exists(path / "det/det.txt")) sequence.detections = read_detections(path / "det/det.txt");
  // Pictures may be missing, so only a stated length rules any out.
  if (!sequence.open_ended && std::ssize(sequence.detections) > length && fs::exists(path / "seqinfo.ini")) {
    throw Error("{} has detections in frame {}, but its seqLength is {}", sequence.name,
                sequence.detections.size(), length);
  }
  stamp_frames(sequence, std::max(length, std::ssize(sequence.detections)));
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
