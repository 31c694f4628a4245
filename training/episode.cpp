#include "training/episode.hpp"

#include <set>

#include "training/random.hpp"

namespace followspot {
namespace {

void add_lesson(Targets::Lesson& lesson, int row, const Box& input, const Box& output, const Truth* truth) {
  if (truth && !truth->counts) return;
  lesson.rows.push_back(row);
  lesson.fit.push_back(truth ? iou(output, truth->box) : 0);
  const bool near = truth && iou(input, truth->box) > 0.2F;
  lesson.has_box.push_back(near);
  for (const float offset : near ? side_offsets(truth->box, input) : std::array<float, 4>{})
    lesson.offsets.push_back(offset);
}

}  // namespace

Episode::Episode(Clip clip, int scored_frames, std::mt19937& random)
    : clip_(std::move(clip)), own_decisions_(Random{random}.chance(0.7F)) {
  while (next_ + scored_frames < clip_.size()) lead_in(random);
}

uint64_t Episode::person_of(const Track& track) const {
  const auto& votes = votes_.at(track.record->number);
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

// For each track, its person's best detection, or -1. Of two tracks of one person, the older gets it.
std::vector<int> Episode::true_matches(const Moment& moment) const {
  std::vector<int> matches;
  for (const Track& track : tracks_.tracks()) {
    const uint64_t person = person_of(track);
    int found = -1;
    for (int i = 0; i < std::ssize(moment.labels); ++i) {
      const Attribution label = moment.labels[i];
      const bool fits = person
                            ? label.best && label.id == person
                            : !label.id && iou(moment.frame.people[i].box, track.history.last().box) > 0.5F;
      if (fits && std::ranges::count(matches, i) == 0) found = i;
    }
    matches.push_back(found);
  }
  return matches;
}

void Episode::lead_in(std::mt19937& random) {
  const Random rng{random};
  const Moment& moment = clip_[next_];
  input_.emplace(tracks_.begin(moment.frame));
  const std::vector<Person>& people = moment.frame.people;
  std::vector<int> matches = true_matches(moment);

  // A tracker would now and then have mixed up two people who overlap.
  for (int& match : matches) {
    int& other = matches[rng.below(matches.size())];
    if (match >= 0 && other >= 0 && iou(people[match].box, people[other].box) > 0.5F && rng.chance(0.1F))
      std::swap(match, other);
  }
  Association association;
  const auto update = [&](int i) {
    return i < 0 ? TrackUpdate{-1, {0, 0, 1, 1}} : TrackUpdate{i, people[i].box, people[i].score + 0.1F};
  };
  for (const int match : matches) association.tracks.push_back(update(match));
  for (int i = 0; i < std::ssize(people); ++i) {
    const bool duplicate = moment.labels[i].id && !moment.labels[i].best && rng.chance(0.97F);
    if (!duplicate && people[i].score > 0.5F && std::ranges::count(matches, i) == 0)
      association.births.push_back(update(i));
  }
  advance(association);
}

void Episode::begin(Graph& graph, const GatedConfig& config) {
  input_.emplace(tracks_.begin(clip_[next_].frame));
  part_ = graph.add(*input_, config);
}

void Episode::finish(const Graph& graph, const Answers& answers, Targets& targets) {
  std::vector<int> edges = choose_edges(*input_, graph, part_, answers);
  teach(graph, edges, decide(*input_, graph, part_, answers, edges), targets);
  if (!own_decisions_) {
    const std::vector<int> matches = true_matches(clip_[next_]);
    std::ranges::fill(edges, -1);
    for (int edge = part_.first_edge; edge < part_.first_edge + part_.edges; ++edge) {
      const auto track = graph.rows[edge] - part_.first_track;
      if (matches[track] == graph.columns[edge] - part_.first_detection) edges[track] = edge;
    }
  }
  advance(decide(*input_, graph, part_, answers, edges));
}

void Episode::teach(const Graph& graph, std::span<const int> edges, const Association& association,
                    Targets& targets) const {
  const Moment& moment = clip_[next_];
  const auto tracks = input_->tracks;
  const auto truth_of = [&](int detection) {
    return moment.labels[detection].best ? moment.find(moment.labels[detection].id) : nullptr;
  };

  std::vector<uint64_t> persons(tracks.size());
  std::ranges::transform(tracks, persons.begin(), [&](const Track& track) { return person_of(track); });
  // Where a confirmed track and an unconfirmed one follow one person, the confirmed one is the right match.
  std::set<uint64_t> claimed;
  for (int edge = part_.first_edge; edge < part_.first_edge + part_.edges; ++edge) {
    const auto track = graph.rows[edge] - part_.first_track;
    const uint64_t shown = moment.labels[graph.columns[edge] - part_.first_detection].id;
    if (shown && shown == persons[track] && tracks[track].confirmed()) claimed.insert(shown);
  }
  for (const uint64_t person : persons) targets.track_weights.push_back(person != 0);
  for (int edge = part_.first_edge; edge < part_.first_edge + part_.edges; ++edge) {
    const auto track = graph.rows[edge] - part_.first_track,
               detection = graph.columns[edge] - part_.first_detection;
    const Attribution label = moment.labels[detection];
    // A detection without a label may still be a person, so there the right match goes by overlap.
    const bool unlabelled = !label.id && !persons[track] &&
                            iou(moment.frame.people[detection].box, tracks[track].history.last().box) > 0.5F;
    const bool same = (label.id && label.id == persons[track] &&
                       (tracks[track].confirmed() || !claimed.contains(label.id))) ||
                      unlabelled;
    targets.same.push_back(same);
    targets.best.push_back(same && (label.best || unlabelled));
    if (unlabelled) targets.track_weights[graph.rows[edge]] = 1;
  }
  for (const int64_t detection : graph.embedded) {
    const int64_t own = detection - part_.first_detection;
    if (own >= 0 && own < part_.detections)
      targets.embedded_ids.push_back(moment.labels[own].id ? int64_t(moment.labels[own].id) : -1 - own);
  }

  std::vector<uint64_t> covered;
  for (int i = 0; i < part_.tracks; ++i) {
    const auto& [detection, box, presence, memory] = association.tracks[i];
    if (detection < 0) continue;
    const uint64_t shown = moment.labels[detection].id;
    const bool stands_for_them = moment.labels[detection].best || (shown && shown == persons[i]);
    add_lesson(targets.matched, edges[i], moment.frame.people[detection].box, box,
               stands_for_them ? moment.find(shown) : nullptr);
    if (stands_for_them) covered.push_back(shown);
  }
  for (int i = 0; i < part_.tracks; ++i) {
    if (association.tracks[i].detection >= 0 || !tracks[i].confirmed()) continue;
    const Truth* truth = std::ranges::count(covered, persons[i]) ? nullptr : moment.find(persons[i]);
    add_lesson(targets.missed, part_.first_track + i, graph.predictions[part_.first_track + i],
               association.tracks[i].box, truth);
  }
  for (int i = 0; i < part_.detections; ++i) {
    const Box& box = moment.frame.people[i].box;
    add_lesson(targets.alone, part_.first_detection + i, box, box, truth_of(i));
  }
}

void Episode::advance(const Association& association) {
  const Moment& moment = clip_[next_++];
  const auto fading = float(std::exp(-input_->step / 0.5));
  tracks_.finish(association);
  for (const Track& track : tracks_.tracks()) {
    if (track.misses > 0) continue;
    const auto seen = std::ranges::find(moment.frame.people, track.history.last().box, &Person::box);
    const Attribution label = moment.labels[seen - moment.frame.people.begin()];
    auto& votes = votes_[track.record->number];
    for (auto& [person, weight] : votes) weight *= fading;
    votes[label.id] += label.best ? 1 : 0.2F;
  }
}

}  // namespace followspot
