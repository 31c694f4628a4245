#include "engine/score_files.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/labels.hpp"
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

// Reads both files frame by frame, so that a long sequence needs little memory.
void add_files(BoxScorer& scorer, const fs::path& truth, const fs::path& results) {
  TrackReader reader(results, {.fill_in = false});
  std::optional<Frame> result = reader.next();
  bool people = false, tracked = false;
  const auto take = [&] {
    people |= !result->people.empty();
    tracked |= !result->run.empty();
    return *std::exchange(result, reader.next());
  };

  scorer.continue_with(sequence_name(truth));
  const Sequence sequence = read_labels(truth, [&](const Labels& labels) {
    const bool found = result && result->stamp.number == scorer.next_frame();
    scorer.add(labels, found ? take().people : std::vector<Person>());
  });
  if (!scorer.has_truth()) throw Error("{} has no ground truth: nobody in it has an id", truth.string());
  while (result) scorer.add_late(take(), sequence.open_ended);
  if (people && !tracked)
    throw Error("{} has detections but no ids; `followspot track` gives them ids", results.string());
}

BoxScores score_box_files(const fs::path& truth, const fs::path& results) {
  BoxScorer scorer(sequence_name(truth));
  add_files(scorer, truth, results);
  return scorer.scores();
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
  } else if ((evaluation.boxes[name] = score_box_files(truth, results)).hota.results == 0) {
    evaluation.empty_results.push_back(results.filename());
  }
}

}  // namespace

Evaluation evaluate(const fs::path& truth, const fs::path& results, bool together) {
  PathsByName sequences;
  for (const fs::path& path : find_sequences(truth)) sequences.emplace(sequence_name(path), path);
  const PathsByName files = find_results(results);

  if (together && (sequences.size() < 2 || !fs::is_directory(results)))
    throw Error("to score cameras together, the truth and the results must be folders that hold several");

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
  if (together) {
    if (!evaluation.keypoints.empty())
      throw Error("only boxes can be scored together, not PoseTrack's joints");
    BoxScorer scorer(sequence_name(truth));
    for (const auto& [name, alone] : evaluation.boxes)
      add_files(scorer, only_path(sequences, name), only_path(files, name));
    evaluation.together = scorer.scores();
  }
  return evaluation;
}

}  // namespace followspot
