#include "tracking/track_set.hpp"

#include <utility>

#include "core/statistics.hpp"
#include "tracking/smoothing.hpp"

namespace followspot {
namespace {

constexpr float least_presence = 0.4F;       // to be worth showing
constexpr float evidence_to_confirm = 0.5F;  // presence above that, summed over the hits
constexpr float presence_to_stay = 0.3F;     // lower, so that someone doubtful does not flicker
constexpr int embeddings_to_decide = 8;

bool is_absurd(const Person& person) {
  const auto [x, y, width, height] = person.box;
  return !(std::min(width, height) > 1e-4F &&
           std::abs(x) + std::abs(y) + width + height < max_coordinate / 2);
}

Box expected_box(const Track& track, double now) {
  const Point velocity = track.history.motion(0.2).velocity;
  return Motion{track.shown.box, velocity}.after(now - track.history.last().time, 1);
}

// A detector may give a box for someone's upper half too. The pose network then finds one skeleton in both.
bool is_same_body(const Person& a, const Person& b) {
  const Box& larger = a.box.area() > b.box.area() ? a.box : b.box;
  return a.pose && b.pose && std::max(coverage(a.box, b.box), coverage(b.box, a.box)) > 0.8F &&
         oks(*a.pose, *b.pose, larger).shared > 0.85F;
}

// How little of a person the others' boxes cover.
float clarity(const Person& person, const std::vector<Person>& people) {
  float covered = 0;
  for (const Person& other : people) {
    if (&other != &person && other.score > 0.7F * person.score)
      covered = std::max(covered, coverage(person.box, other.box));
  }
  return 1 - covered;
}

Gallery::Entry gallery_entry(const Track& track) {
  return {track.id, track.born, track.history.last().time, track.portrait,
          track.appearance.rival_similarity()};
}

}  // namespace

AssociationInput TrackSet::begin(Frame frame) {
  const double now = timeline_.advance(frame.stamp.time);
  // A picture of another size shows the same scene, scaled.
  const bool resized =
      frame.viewport != frame_.viewport && frame.viewport.area() > 0 && frame_.viewport.area() > 0;
  const Affine motion =
      frame.now_from_before * (resized ? Affine::between(frame_.viewport, frame.viewport) : Affine{});
  frame_ = std::move(frame);
  std::erase_if(frame_.people, is_absurd);

  if (frame_.cut) {
    events_.push_back({TrackEvent::cut, 0, frame_.stamp.time});
    end_all();
  }
  // At a very low frame rate, a track still lives to the next frame.
  const double max_age = to_seconds(options_.max_age), memory = to_seconds(options_.memory);
  retire_if([&](const Track& track) {
    return now - track.history.last().time > std::max(max_age, track.misses ? 0 : 2.0);
  });
  gallery_.forget_before(now - max_age - memory);

  for (Track& track : tracks_) {
    if (motion == Affine{}) break;
    track.history.follow_camera(motion);
    transform(track.shown, motion);
    if (track.pose) track.pose = transformed(*track.pose, motion);
  }
  return {tracks_, frame_, now, step(), crowd_velocity_ * float(std::min(step(), 0.3))};
}

double TrackSet::step() const { return now() > last_analysed_ ? now() - last_analysed_ : timeline_.step(); }

// When everyone strays from their course together, it is the camera that moved, and it has taken those who
// are hidden along too. With boxes alone this is all that is known of it.
void TrackSet::follow_crowd(const Association& association) {
  constexpr size_t enough = 15;
  constexpr float share = 0.95F;  // the rest leaks away, or errors would add up for ever
  std::vector<float> across, down;
  for (size_t i = 0; i < tracks_.size() && across.size() < enough; ++i) {
    const int detection = association.tracks[i].detection;
    if (detection < 0 || tracks_[i].misses > 0 || !tracks_[i].confirmed()) continue;
    const History& history = tracks_[i].history;
    const Point stray = frame_.people[detection].box.centre() - history.last().box.centre() -
                        history.motion_in_crowd().velocity * float(step());
    across.push_back(stray.x);
    down.push_back(stray.y);
  }
  const Point shift = across.size() < 2 ? Point{} : Point{typical(across), typical(down)} * share;
  for (Track& track : tracks_) track.history.follow_crowd(shift);
  crowd_velocity_ =
      crowd_velocity_ + (shift * float(1 / step()) - crowd_velocity_) * float(-std::expm1(-step() / 0.05));
}

Frame TrackSet::finish(const Association& association) {
  follow_crowd(association);
  const std::vector<TrackUpdate> updates = add_births(association);
  for (size_t i = 0; i < tracks_.size(); ++i) apply(tracks_[i], updates[i]);
  compare_appearances(updates);
  for (size_t i = 0; i < tracks_.size(); ++i) {
    // Someone who walks in is seldom clear at first, so the gallery is asked again at their next few
    // embeddings.
    Track& track = tracks_[i];
    const bool embedded = updates[i].detection >= 0 && frame_.people[updates[i].detection].embedding;
    const bool open =
        track.confirmed() && !track.returned && track.portrait.samples() <= embeddings_to_decide;
    if (deserves_id(track) || (open && embedded)) identify(track);
  }
  frame_.people = choose_shown(updates);
  // A carried frame leaves out doubtful people, so only the detector can miss a newcomer.
  retire_if([&](const Track& track) {
    return track.replaced || (!track.confirmed() && track.misses > 0 && frame_.state == FrameState::detected);
  });
  last_analysed_ = now();
  return frame_;
}

// Returns an update for each track, old and new.
std::vector<TrackUpdate> TrackSet::add_births(const Association& association) {
  std::vector<TrackUpdate> updates = association.tracks;
  for (const TrackUpdate& birth : association.births) {
    if (frame_.state != FrameState::detected || tracks_.size() == max_people) break;
    if (is_spoken_for(frame_.people[birth.detection], updates)) continue;
    tracks_.push_back({.serial = ++last_serial_, .born = now()});
    updates.push_back(birth);
  }
  return updates;
}

bool TrackSet::is_spoken_for(const Person& newcomer, std::span<const TrackUpdate> updates) const {
  for (size_t i = 0; i < updates.size(); ++i) {
    if (updates[i].detection < 0) continue;
    const Person& seen = frame_.people[updates[i].detection];
    if (is_same_body(seen.pose ? seen : tracks_[i].shown, newcomer)) return true;
  }
  return false;
}

void TrackSet::apply(Track& track, const TrackUpdate& update) {
  track.memory = update.memory;
  if (update.detection >= 0) {
    if (track.confirmed() && track.misses > 0) gallery_.forget(track.id);
    observe(track, update);
  } else if (++track.misses == 1 && track.confirmed() && options_.memory > Time(0)) {
    gallery_.remember(gallery_entry(track));
  }
}

bool TrackSet::deserves_id(const Track& track) const {
  return !track.confirmed() && track.misses == 0 && track.hits >= options_.hits_to_confirm &&
         track.evidence >= evidence_to_confirm;
}

std::vector<Person> TrackSet::choose_shown(std::span<const TrackUpdate> updates) {
  std::vector<Person> people;
  for (size_t i = 0; i < tracks_.size(); ++i) {
    Track& track = tracks_[i];
    const bool seen = track.misses == 0;
    const bool present = updates[i].presence >= (seen && track.in_view ? presence_to_stay : least_presence);
    const bool blinks = track.in_view && !seen && now() - track.history.last().time < blink_seconds;
    track.in_view = (seen || track.confirmed()) && (present || blinks);
    if (!track.in_view) continue;
    people.push_back(seen ? track.shown : predicted(track, updates[i].box));
    people.back().id = track.id;
  }
  std::erase_if(people, is_absurd);
  return people;
}

Frame TrackSet::predict() {
  frame_.people.clear();
  for (const Track& track : tracks_) {
    if (track.confirmed() && track.in_view) {
      frame_.people.push_back(predicted(track, expected_box(track, now())));
    }
  }
  return frame_;
}

void TrackSet::observe(Track& track, const TrackUpdate& update) const {
  const Person& detection = frame_.people[update.detection];
  Person shown = detection;
  shown.box = update.box;
  shown.tracklet = track.serial;
  shown.predicted = false;

  const bool first = track.hits == 0;
  const Observation last = first ? Observation{} : track.history.last();
  track.history.add({now(), detection.box, std::clamp(detection.score, 0.F, 1.F)});
  const double elapsed = now() - last.time;
  if (detection.pose) {
    track.pose = detection.pose;
    if (!first && track.shown.pose) {
      const Point drift = track.history.motion(0.2).velocity * float(elapsed);
      shown.pose =
          smooth(*track.shown.pose, *detection.pose, detection.box, drift, elapsed, options_.smoothing);
    }
  } else if (track.pose) {  // too doubtful a box for the pose network: the last pose goes along, and fades
    track.pose = transformed(*track.pose, Affine::translation(detection.box.centre() - last.box.centre()));
    shown.pose =
        transformed(*track.shown.pose, Affine::translation(shown.box.centre() - track.shown.box.centre()));
    for (Joint& joint : *shown.pose) joint.confidence *= float(std::exp(-elapsed));
  }
  if (detection.embedding) {
    const float clear = clarity(detection, frame_.people);
    track.appearance.add_own(detection.embedding, now(), clear);
    if (clear > 0.7F)
      track.portrait.add(*detection.embedding, Portrait::framing_of(detection, frame_.viewport));
  }

  track.shown = std::move(shown);
  track.misses = 0;
  if (frame_.state == FrameState::detected && !track.confirmed()) {
    track.evidence = std::max(0.F, track.evidence + update.presence - least_presence);
  }
  if (frame_.state == FrameState::detected) track.hits = std::min(track.hits + 1, 1000);
}

void TrackSet::compare_appearances(std::span<const TrackUpdate> updates) {
  for (size_t other = 0; other < tracks_.size(); ++other) {
    if (updates[other].detection < 0 || !tracks_[other].confirmed()) continue;
    const Person& seen = frame_.people[updates[other].detection];
    if (!seen.embedding) continue;
    for (Track& track : tracks_) {
      // Only someone who is elsewhere at the same moment is surely someone else, and shows none of this
      // person.
      if (track.misses == 0 && iou(track.history.last().box, seen.box) == 0)
        track.appearance.add_other(*seen.embedding);
    }
  }
}

void TrackSet::identify(Track& track) {
  if (const Gallery::Entry* known = gallery_.recognise(gallery_entry(track))) {
    track.portrait.merge(known->portrait);
    track.returned = true;
    give_id(track, known->id);
    gallery_.forget(track.id);
  } else if (!track.confirmed()) {
    give_id(track, ++last_id_);
  }
}

void TrackSet::give_id(Track& track, uint64_t id) {
  if (track.confirmed()) events_.push_back({TrackEvent::ended, track.id, frame_.stamp.time});
  // If the old track is still being sought, this one takes its place, and the id has never ended.
  if (const auto old = std::ranges::find(tracks_, id, &Track::id); old != tracks_.end()) {
    old->id = 0;
    old->replaced = true;
  } else {
    events_.push_back({TrackEvent::started, id, frame_.stamp.time});
  }
  track.id = id;
}

Person TrackSet::predicted(const Track& track, const Box& box) const {
  Person person{
      .box = box, .score = track.shown.score, .tracklet = track.serial, .id = track.id, .predicted = true};
  if (track.shown.pose) {
    person.pose =
        transformed(*track.shown.pose, Affine::translation(box.centre() - track.shown.box.centre()));
    if (track.misses > 0) fade(*person.pose, now() - track.history.last().time);
  }
  return person;
}

void TrackSet::retire_if(const std::function<bool(const Track&)>& is_over) {
  std::erase_if(tracks_, [&](const Track& track) {
    if (!is_over(track)) return false;
    if (track.confirmed()) events_.push_back({TrackEvent::ended, track.id, frame_.stamp.time});
    return true;
  });
}

void TrackSet::end_all() {
  retire_if([](const Track&) { return true; });
  gallery_ = {};
  crowd_velocity_ = {};
}

std::vector<TrackEvent> TrackSet::take_events() { return std::exchange(events_, {}); }

}  // namespace followspot
