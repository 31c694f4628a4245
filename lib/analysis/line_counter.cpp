#include "analysis/line_counter.hpp"

#include <utility>

namespace followspot {
namespace {

constexpr double seconds_to_settle = 2;  // just beyond the line

}  // namespace

void LineCounter::place(const Line& line, const Box& viewport) {
  count_.name = line.name;
  if (std::exchange(points_, in_pixels(line.points, viewport)) != points_) approaches_.clear();
  segments_ = segments_through(points_);
}

void LineCounter::step(const Path& path, std::vector<Event>& events) {
  const auto is_clear = [&](const Footing& at) { return distance(segments_, at.feet) > at.margin(); };
  const int crossings = net_crossings(segments_, {path.before.feet, path.now.feet});
  if (is_clear(path.now)) {
    const auto approach = approaches_.extract(path.number);
    report(path, crossings + (approach ? approach.mapped().net_crossings : 0), events);
    return;
  }
  Approach& approach = approaches_.try_emplace(path.number, Approach{is_clear(path.before)}).first->second;
  approach.net_crossings += crossings;
  if (crossings != 0) approach.last_crossed = path.now.time;
  if (approach.net_crossings != 0 && path.now.time - approach.last_crossed >= seconds_to_settle &&
      std::exchange(approach.may_settle, false)) {
    report(path, std::exchange(approach.net_crossings, 0), events);
  }
}

// A line in a doorway leaves no room to get clear of it before vanishing.
void LineCounter::end(const Path& path, std::vector<Event>& events) {
  if (const auto approach = approaches_.extract(path.number); approach && approach.mapped().may_settle)
    report(path, approach.mapped().net_crossings, events);
}

void LineCounter::report(const Path& path, int net_crossings, std::vector<Event>& events) {
  if (net_crossings == 0) return;
  Event& event = events.emplace_back(path.event(Event::Type::cross, path.id));
  event.zone = count_.name;
  event.direction = net_crossings > 0 ? Event::Direction::in : Event::Direction::out;
  ++(net_crossings > 0 ? count_.in : count_.out);
}

}  // namespace followspot
