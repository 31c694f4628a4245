#include "evaluation/evaluation.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/line_reader.hpp"
#include "io/posetrack_reader.hpp"
#include "io/track_file.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

using PathsByName = std::multimap<std::string, fs::path>;

PathsByName find_results(const fs::path& path) {
  if (!fs::is_directory(path)) {
    open_input(path);
    return {{path.stem(), path}};
  }
  PathsByName found;
  // TrackEval keeps a tracker's files in data/.
  for (const fs::path& entry :
       fs::directory_iterator(fs::is_directory(path / "data") ? path / "data" : path)) {
    if (is_track_file(entry)) found.emplace(entry.stem(), entry);
  }
  return found;
}

const fs::path& only_path(const PathsByName& paths, const std::string& name) {
  const auto [first, end] = paths.equal_range(name);
  if (std::next(first) != end) {
    throw Error("both {} and {} stand for {}; keep one", first->second.string(),
                std::next(first)->second.string(), name);
  }
  return first->second;
}

KeypointScores score_poses(const PoseTrackVideo& truth, const fs::path& path) {
  const PoseTrackVideo results = read_as_posetrack(path);
  bool people = false, joints = false;
  for (const auto& [number, image] : results.images) {
    people |= !image.people.empty();
    joints |=
        std::ranges::any_of(image.people, [](const auto& each) { return each.person.pose.has_value(); });
  }
  if (people && !joints) throw Error("{} has no joints, which PoseTrack's metrics need", path.string());
  try {
    return score_keypoints(truth, results);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

void score(const std::string& name, const fs::path& truth, const fs::path& results, Evaluation& evaluation) {
  if (extension_of(truth) == ".json" && PoseTrackReader(truth).has_head_boxes()) {
    const KeypointScores& scores = evaluation.keypoints[name] = score_poses(read_posetrack(truth), results);
    if (std::ranges::all_of(scores.joints, [](const auto& joint) { return joint.precision.guesses.empty(); }))
      evaluation.empty_results.push_back(results.filename());
  } else if ((evaluation.boxes[name] = score_boxes(truth, results)).hota.results == 0) {
    evaluation.empty_results.push_back(results.filename());
  }
}

}  // namespace

Evaluation evaluate(const fs::path& truth, const fs::path& results) {
  PathsByName sequences;
  for (const fs::path& path : find_sequences(truth)) sequences.emplace(sequence_name(path), path);
  const PathsByName files = find_results(results);

  Evaluation evaluation;
  if (sequences.size() == 1 && !fs::is_directory(results)) {
    score(sequences.begin()->first, sequences.begin()->second, results, evaluation);
    return evaluation;
  }
  for (const auto& [name, path] : sequences) {
    if (files.contains(name)) {
      score(name, only_path(sequences, name), only_path(files, name), evaluation);
    } else {
      evaluation.without_results.push_back(name);
    }
  }
  for (const auto& [name, path] : files) {
    if (!sequences.contains(name)) evaluation.without_truth.push_back(path.filename());
  }
  if (evaluation.boxes.empty() && evaluation.keypoints.empty()) {
    throw Error("{} has no track file that is named after a sequence, such as {}.txt", results.string(),
                sequences.begin()->first);
  }
  return evaluation;
}

}  // namespace followspot
