#include "analysis/framing/subjects.hpp"

#include <utility>

#include "core/box.hpp"
#include "core/selection.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

// All in seconds.
constexpr double patience = 1;  // with someone who is not seen
constexpr double shortest_lead = 4;
constexpr double importance_memory = 1.5, velocity_memory = 0.3;

// People matter more as they are larger, and up to twice as much as they move.
float importance_of(const Subject& subject) {
  const float size = subject.box.longer_side();
  return size + std::min(length(subject.in_scene.shift(1, 1)), size);
}

// Further than anyone runs, so the id has passed to someone else.
bool has_jumped(const Subject& subject, const Box& box, double seconds) {
  return length(box.centre() - subject.box.centre()) > subject.box.longer_side() * (1 + 4 * seconds);
}

void update(Subject& subject, const Person& person, const Frame& frame, double now) {
  const double elapsed = now - std::exchange(subject.seen, now);
  if (!(elapsed > 0)) return;
  const Point from = subject.box.centre(), to = person.box.centre();
  subject.in_picture.add(to - from, elapsed, velocity_memory);
  subject.in_scene.add(to - frame.now_from_before(from), elapsed, velocity_memory);
  subject.box = person.box;
  subject.head = head_of(person);
  subject.importance +=
      (importance_of(subject) - subject.importance) * float(-std::expm1(-elapsed / importance_memory));
}

}  // namespace

void SubjectChooser::observe(const Frame& frame, double now, const std::string& follow) {
  const std::string word = lower_case(bare_item(follow));
  const bool automatic = word == "auto" || word.empty();
  const bool was_by_importance =
      std::exchange(by_importance_, automatic && std::ranges::none_of(frame.people, &Person::picked));
  // Someone who was picked is not given up for the crowd as soon as they are missed.
  if (!was_by_importance && !candidates_.empty()) by_importance_ = false;
  if (was_by_importance && !by_importance_)
    std::erase_if(candidates_, [&](const auto& entry) {
      return std::ranges::find(frame.people, entry.first, &Person::id) == frame.people.end();
    });

  const Selection selection(follow);
  for (const Person& person : frame.people) {
    const bool wanted = automatic || word == "picked" ? person.picked || by_importance_
                                                      : selection.includes(person, frame.stream);
    if (!wanted || person.id == 0 || !(person.box.area() > 0)) {
      candidates_.erase(person.id);
      continue;
    }
    const auto known = candidates_.find(person.id);
    if (known != candidates_.end() && !has_jumped(known->second, person.box, now - known->second.seen)) {
      update(known->second, person, frame, now);
    } else {
      candidates_[person.id] = {person.box, head_of(person), now, {}, {}, person.box.longer_side() / 2};
    }
  }
  std::erase_if(candidates_, [&](const auto& entry) { return now - entry.second.seen > patience; });
}

void SubjectChooser::choose_leader(double now) {
  const auto best =
      std::ranges::max_element(candidates_, {}, [](const auto& entry) { return entry.second.importance; });
  const auto leader = candidates_.find(leader_);
  const bool outshone = leader != candidates_.end() && by_importance_ &&
                        now - leader_since_ > shortest_lead &&
                        best->second.importance > 1.4F * leader->second.importance;
  if (leader != candidates_.end() && !outshone) return;
  leader_ = best->first;
  leader_since_ = now;
}

std::vector<Subject*> SubjectChooser::choose(const Frame& frame, double now, const std::string& follow,
                                             const Stage& stage) {
  observe(frame, now, follow);
  if (candidates_.empty()) return {};
  choose_leader(now);

  Subject& leader = candidates_.at(leader_);
  std::vector<Subject*> order;
  order.reserve(candidates_.size());
  for (auto& [id, subject] : candidates_) order.push_back(&subject);
  std::ranges::stable_sort(order, std::greater(), [&](const Subject* subject) {
    return std::tuple(subject == &leader, subject->framed_since.has_value(), subject->importance);
  });

  std::vector<Subject*> chosen;
  Box heads;
  for (Subject* subject : order) {
    // It is harder to join the shot than to stay in it.
    const bool member = subject->framed_since.has_value();
    const float room = (member ? 0.85F : 0.7F) * stage.widest_height();
    const Box with = hull(heads, subject->head.box());
    const bool fits = with.width <= room * stage.aspect && with.height <= room;
    const bool matters = !by_importance_ || subject->importance > (member ? 0.4F : 0.6F) * leader.importance;
    if (subject != &leader && !(fits && matters)) {
      subject->framed_since.reset();
      continue;
    }
    if (!member) subject->framed_since = now;
    heads = with;
    chosen.push_back(subject);
  }
  return chosen;
}

}  // namespace followspot
