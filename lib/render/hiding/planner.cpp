#include "render/hiding/planner.hpp"

#include "core/assignment.hpp"

namespace followspot {
namespace {

constexpr float sure_score = 0.5F;

}  // namespace

void HidingPlanner::advance(const Frame& frame) {
  now_.time = timeline_.advance(frame.stamp.time);
  if (shots_.empty() || frame.cut || frame.viewport != now_.viewport) {
    shots_.emplace_back();
    now_ = {.time = now_.time, .viewport = frame.viewport};
  } else {
    now_.pan = now_.pan + frame.now_from_before(frame.viewport.centre()) - frame.viewport.centre();
  }
  if (frame.state == FrameState::skipped) return;
  now_.analysed = now_.time;
  if (frame.state == FrameState::detected) now_.detected = now_.time;
  shown_.clear();
}

void HidingPlanner::add(const Frame& frame, const HidingRules& rules) {
  advance(frame);
  Moment& moment = shots_.back().waiting.emplace_back(now_);
  if (now_.time - now_.analysed > to_seconds(rules.timeout)) moment.covers.push_back({frame.viewport});

  const auto is_listed = [&](const Person& person) {
    return !person.doubtful && rules.except.includes(person, frame.stream);
  };
  std::vector<Trail::Sighting> sightings;
  const auto note = [&](const Detection& seen, uint64_t id, uint64_t track, bool exempt) {
    const bool sure = id || seen.score >= sure_score;
    // A second box on someone would cover more than their face, or cover them though they are exempt.
    const auto is_on = [&](const Person& other) {
      return !other.predicted && is_second_box(seen, other) &&
             (rules.part == BodyPart::faces || is_listed(other));
    };
    if (!sure && std::ranges::any_of(frame.people, is_on)) return;
    const Point back = now_.pan * -1;
    sightings.push_back({now_.time, Affine::translation(back)(seen.box),
                         cover_of(seen, rules.part).moved(back), id, track, sure, exempt});
  };
  for (const Person& person : frame.people) {
    const bool listed = is_listed(person);
    if (!person.predicted) {
      note(person, person.id, person.track, listed);
      if (listed) shown_.insert(person.id);
    } else if (!listed || !shown_.contains(person.id)) {  // a skipped frame casts no doubt on anyone
      moment.covers.push_back(cover_of(person, rules.part));
    }
  }
  for (const Detection& box : frame.discarded) note(box, 0, 0, false);
  extend_trails(sightings);
}

void HidingPlanner::extend_trails(const std::vector<Trail::Sighting>& sightings) {
  std::vector<Trail>& trails = shots_.back().trails;
  const std::vector<int> matches =
      assign(int(sightings.size()), int(trails.size()),
             [&](int seen, int trail) { return trails[trail].affinity(sightings[seen]); });
  for (size_t i = 0; i < sightings.size(); ++i) {
    if (matches[i] >= 0) {
      trails[matches[i]].add(sightings[i]);
    } else {
      trails.emplace_back(sightings[i]);
    }
  }
}

std::optional<std::vector<Cover>> HidingPlanner::take(Time lookahead) {
  constexpr double rounding = 1e-6;
  while (shots_.size() > 1 && shots_.front().waiting.empty()) shots_.pop_front();
  if (shots_.empty()) return std::nullopt;
  auto& [waiting, trails] = shots_.front();
  if (waiting.empty() || now_.time - waiting.front().time < to_seconds(lookahead) - rounding)
    return std::nullopt;

  Moment moment = std::move(waiting.front());
  waiting.pop_front();
  for (Trail& trail : trails) {
    if (const auto cover = trail.cover_at(moment.time, moment.analysed, moment.detected))
      moment.covers.push_back(cover->moved(moment.pan));
    trail.forget_before(moment.time);
  }
  std::erase_if(trails, [&](const Trail& trail) { return trail.is_over(moment.time, moment.detected); });
  return std::move(moment.covers);
}

}  // namespace followspot
