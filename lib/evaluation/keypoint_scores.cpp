#include "evaluation/keypoint_scores.hpp"

#include "core/error.hpp"

namespace followspot {
namespace {

using Annotation = PoseTrackVideo::Annotation;
using People = std::vector<Annotation>;

constexpr double match_distance = 0.5;  // in head sizes

constexpr double similarity(double distance) { return 1 - distance / 0.5001; }

// The official kit's test, so a joint above or left of the picture is absent too.
bool is_present(const Joint& joint) { return joint.x > 0 && joint.y > 0; }

// In head sizes. Infinite where either joint is absent.
double distance(const Annotation& truth, const Annotation& found, int index) {
  const Joint &a = truth.joints[index], &b = found.joints[index];
  const double head_size = 0.6 * std::hypot(truth.head.width, truth.head.height);
  if (!is_present(a) || !is_present(b) || head_size == 0) return HUGE_VAL;
  return std::hypot(double(a.x) - b.x, double(a.y) - b.y) / head_size;
}

// With only the joints that are scored.
People scored_people(People people, const std::vector<Polygon>& ignored, std::string_view side,
                     int64_t frame) {
  std::vector<uint64_t> ids;
  for (Annotation& each : people) {
    ids.push_back(each.person.id);
    each.joints[joint::left_ear] = each.joints[joint::right_ear] = {};
    for (Joint& joint : each.joints) {
      if (std::ranges::any_of(ignored, [&](const Polygon& area) { return contains(area, joint.point()); })) {
        joint = {};
      }
    }
  }
  if (const uint64_t id = repeated_id(std::move(ids)))
    throw Error("frame {} (counted from 0) of the {} holds id {} twice", frame, side, id);
  return people;
}

void compare_joint(const People& truth, const People& found, int index, Comparison& comparison) {
  const auto select = [&](const People& people, Comparison::Tracks& tracks, std::vector<int>& numbers) {
    std::vector<const Annotation*> selected;
    for (const Annotation& each : people) {
      if (each.person.id == 0 || !is_present(each.joints[index])) continue;
      selected.push_back(&each);
      numbers.push_back(tracks.add(each.person.id));
    }
    return selected;
  };
  Comparison::Step& step = comparison.steps.emplace_back();
  const auto rows = select(truth, comparison.truth, step.truth);
  const auto columns = select(found, comparison.found, step.found);
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < std::ssize(columns); ++column) {
      const double alike = similarity(distance(*rows[row], *columns[column], index));
      if (alike > 0) step.alike.push_back({row, column, alike});
    }
  }
}

// The share of the true joints that are found.
double share_found(const Annotation& truth, const Annotation& found) {
  int near = 0;
  for (int i = 0; i < coco_joint_count; ++i) near += distance(truth, found, i) <= match_distance;
  return share(near, double(std::ranges::count_if(truth.joints, is_present)));
}

// Each result asks for the person whom it fits best, and each person takes the best of those who ask.
std::vector<const Annotation*> match_poses(const People& truth, const People& found) {
  std::vector<Pairing> best(truth.size());
  for (int column = 0; column < std::ssize(found); ++column) {
    Pairing wish;
    for (int row = 0; row < std::ssize(truth); ++row) {
      if (const double fit = share_found(truth[row], found[column]); fit > wish.gain)
        wish = {row, column, fit};
    }
    if (wish.gain > 0 && wish.gain > best[wish.row].gain) best[wish.row] = wish;
  }
  std::vector<const Annotation*> partners(found.size());
  for (const Pairing& pair : best) {
    if (pair.gain > 0) partners[pair.column] = &truth[pair.row];
  }
  return partners;
}

void add_guesses(const People& truth, const People& found, KeypointScores& scores) {
  const std::vector<const Annotation*> partners = match_poses(truth, found);
  for (int index = 0; index < coco_joint_count; ++index) {
    AveragePrecision& precision = scores.joints[index].precision;
    for (const Annotation& each : truth) precision.truths += is_present(each.joints[index]);
    for (size_t i = 0; i < found.size(); ++i) {
      const Joint& joint = found[i].joints[index];
      if (!is_present(joint)) continue;
      const bool right = partners[i] && distance(*partners[i], found[i], index) <= match_distance;
      precision.guesses.push_back({joint.confidence, right});
    }
  }
}

}  // namespace

KeypointScores& KeypointScores::operator+=(const KeypointScores& other) {
  for (int i = 0; i < coco_joint_count; ++i) {
    joints[i].hota += other.joints[i].hota;
    joints[i].clear += other.joints[i].clear;
    joints[i].precision += other.joints[i].precision;
  }
  return *this;
}

double KeypointScores::mean(const std::function<double(const OneJoint&)>& score) const {
  double sum = 0, count = 0;
  for (const OneJoint& joint : joints) {
    if (joint.precision.truths > 0) sum += score(joint), ++count;
  }
  return share(sum, count);
}

KeypointScores score_keypoints(const PoseTrackVideo& truth, const PoseTrackVideo& results) {
  KeypointScores scores;
  std::array<Comparison, coco_joint_count> comparisons;
  for (const auto& [number, image] : truth.images) {
    if (!image.labelled) continue;
    const auto result = results.images.find(number);
    const People labels = scored_people(image.people, image.ignored, "truth", number);
    const People found = scored_people(result == results.images.end() ? People{} : result->second.people,
                                       image.ignored, "results", number);
    for (int index = 0; index < coco_joint_count; ++index)
      compare_joint(labels, found, index, comparisons[index]);
    add_guesses(labels, found, scores);
  }
  for (int index = 0; index < coco_joint_count; ++index) {
    scores.joints[index].hota = count_hota(comparisons[index], HotaMatching::similarity);
    scores.joints[index].clear = count_clear(comparisons[index], similarity(match_distance));
  }
  return scores;
}

}  // namespace followspot
