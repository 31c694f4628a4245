#include "evaluation/box_scores.hpp"

#include "core/error.hpp"
#include "io/track_file.hpp"

namespace followspot {
namespace {

constexpr double match_iou = 0.5;

using People = std::vector<const Person*>;

// In doubles, so that whole-numbered boxes which meet a threshold exactly do reach it.
double exact_iou(const Box& a, const Box& b) {
  const auto overlap = [](double start, double size, double other_start, double other_size) {
    return std::min(start + size, other_start + other_size) - std::max(start, other_start);
  };
  const double width = overlap(a.x, a.width, b.x, b.width), height = overlap(a.y, a.height, b.y, b.height);
  if (width <= 0 || height <= 0) return 0;
  return width * height / (double(a.width) * a.height + double(b.width) * b.height - width * height);
}

std::vector<Pairing> overlaps(const People& rows, const People& columns) {
  std::vector<Pairing> pairs;
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < std::ssize(columns); ++column) {
      if (const double iou = exact_iou(rows[row]->box, columns[column]->box); iou > 0) {
        pairs.push_back({row, column, iou});
      }
    }
  }
  return pairs;
}

// Drops the results whose best match among all the labels is a distractor.
void forgive_distractors(People labels, const Frame& ignored, People& found) {
  if (std::ranges::none_of(ignored.people, [](const Person& label) { return label.score > 0; })) return;
  const auto counted = std::ssize(labels);
  for (const Person& label : ignored.people) labels.push_back(&label);
  std::vector<Pairing> pairs = overlaps(labels, found);
  std::erase_if(pairs, [](const Pairing& pair) { return !reaches(pair.gain, match_iou); });
  for (const int chosen : assign(pairs)) {
    const Pairing& pair = pairs[chosen];
    if (pair.row >= counted && labels[pair.row]->score > 0) found[pair.column] = nullptr;
  }
  std::erase(found, nullptr);
}

void add_identified(const Frame& frame, People& people) {
  for (const Person& person : frame.people) {
    if (person.id != 0) people.push_back(&person);
  }
}

void require_distinct(People people, std::string_view side, const Sequence& sequence, size_t number) {
  std::ranges::sort(people, {}, &Person::id);
  if (const auto twice = std::ranges::adjacent_find(people, {}, &Person::id); twice != people.end()) {
    throw Error("{}: frame {} (counted from 1) of the {} holds id {} twice", sequence.name, number + 1, side,
                (*twice)->id);
  }
}

Comparison compare(const Sequence& sequence, std::span<const Frame> results) {
  std::vector<People> found(sequence.truth.size());
  for (const Frame& frame : results) {
    if (sequence.open_ended && frame.stamp.number < max_frames) {
      found.resize(std::max<size_t>(found.size(), frame.stamp.number + 1));
    }
    if (size_t(frame.stamp.number) < found.size()) {
      add_identified(frame, found[frame.stamp.number]);
    } else if (std::ranges::any_of(frame.people, &Person::id)) {
      throw Error("{} has {} frames, but the results have people in frame {} (counted from 1)", sequence.name,
                  found.size(), frame.stamp.number + 1);
    }
  }

  Comparison comparison;
  for (size_t number = 0; number < found.size(); ++number) {
    People truth;
    if (number < sequence.truth.size()) {
      if (!sequence.labelled(number)) continue;
      add_identified(sequence.truth[number], truth);
    }
    require_distinct(truth, "truth", sequence, number);
    require_distinct(found[number], "results", sequence, number);
    if (number < sequence.ignored.size()) forgive_distractors(truth, sequence.ignored[number], found[number]);

    Comparison::Step& step = comparison.steps.emplace_back();
    for (const Person* person : truth) step.truth.push_back(comparison.truth.add(person->id));
    for (const Person* person : found[number]) step.found.push_back(comparison.found.add(person->id));
    step.alike = overlaps(truth, found[number]);
  }
  return comparison;
}

}  // namespace

BoxScores& BoxScores::operator+=(const BoxScores& other) {
  hota += other.hota;
  clear += other.clear;
  identity += other.identity;
  return *this;
}

BoxScores score_boxes(const Sequence& sequence, std::span<const Frame> results) {
  if (sequence.truth.empty()) throw Error("{} has no ground truth", sequence.name);
  const Comparison comparison = compare(sequence, results);
  return {count_hota(comparison, HotaMatching::aligned), count_clear(comparison, match_iou),
          count_identity(comparison, match_iou)};
}

}  // namespace followspot
