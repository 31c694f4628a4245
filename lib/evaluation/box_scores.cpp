#include "evaluation/box_scores.hpp"

#include "core/error.hpp"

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
void forgive_distractors(People labels, std::span<const Person> ignored, People& found) {
  if (std::ranges::none_of(ignored, [](const Person& label) { return label.score > 0; })) return;
  const auto counted = std::ssize(labels);
  for (const Person& label : ignored) labels.push_back(&label);
  std::vector<Pairing> pairs = overlaps(labels, found);
  std::erase_if(pairs, [](const Pairing& pair) { return !reaches(pair.gain, match_iou); });
  for (const int chosen : assign(pairs)) {
    const Pairing& pair = pairs[chosen];
    if (pair.row >= counted && labels[pair.row]->score > 0) found[pair.column] = nullptr;
  }
  std::erase(found, nullptr);
}

}  // namespace

void BoxScorer::add(const Labels& labels, std::span<const Person> results) {
  ++next_frame_;
  if (!labels.labelled) return;
  const People truth = identified(labels.truth, "truth");
  People found = identified(results, "results");
  forgive_distractors(truth, labels.ignored, found);
  Comparison::Step& step = comparison_.steps.emplace_back();
  for (const Person* person : truth) step.truth.push_back(comparison_.truth.add(person->id));
  for (const Person* person : found) step.found.push_back(comparison_.found.add(person->id));
  step.alike = overlaps(truth, found);
}

void BoxScorer::add_late(const Frame& results, bool open_ended) {
  if (std::ranges::none_of(results.people, &Person::id)) return;
  if (!open_ended) {
    throw Error("{} has {} frames, but the results have people in frame {} (counted from 1)", name_,
                next_frame_, results.stamp.number + 1);
  }
  next_frame_ = results.stamp.number;
  add({}, results.people);
}

void BoxScorer::continue_with(std::string name) {
  name_ = std::move(name);
  next_frame_ = 0;
}

BoxScores BoxScorer::scores() const {
  return {count_hota(comparison_, HotaMatching::aligned), count_clear(comparison_, match_iou),
          count_identity(comparison_, match_iou)};
}

People BoxScorer::identified(std::span<const Person> all, std::string_view side) const {
  People people;
  std::vector<uint64_t> ids;
  for (const Person& person : all) {
    if (person.id != 0) people.push_back(&person), ids.push_back(person.id);
  }
  if (const uint64_t id = repeated_id(std::move(ids)))
    throw Error("{}: frame {} (counted from 1) of the {} holds id {} twice", name_, next_frame_, side, id);
  return people;
}

BoxScores& BoxScores::operator+=(const BoxScores& other) {
  hota += other.hota;
  clear += other.clear;
  identity += other.identity;
  return *this;
}

BoxScores score_boxes(const Sequence& sequence, std::span<const Frame> results) {
  if (sequence.truth.empty()) throw Error("{} has no ground truth", sequence.name);
  BoxScorer scorer(sequence.name);
  auto result = results.begin();
  for (size_t number = 0; number < sequence.truth.size(); ++number) {
    Labels labels{sequence.labelled(number), sequence.truth[number].people};
    if (number < sequence.ignored.size()) labels.ignored = sequence.ignored[number].people;
    const bool found = result != results.end() && size_t(result->stamp.number) == number;
    scorer.add(labels, found ? std::span((result++)->people) : std::span<const Person>());
  }
  for (; result != results.end(); ++result) scorer.add_late(*result, sequence.open_ended);
  return scorer.scores();
}

}  // namespace followspot
