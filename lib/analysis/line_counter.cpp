#include "analysis/line_counter.hpp"

#include <utility>

namespace followspot {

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
  } else {
    const auto [approach, is_new] = approaches_.try_emplace(path.number);
    if (is_new) approach->second.from_afar = is_clear(path.before);
    approach->second.net_crossings += crossings;
  }
}

// A line in a doorway leaves no room to get clear of it before vanishing.
void LineCounter::end(const Path& path, std::vector<Event>& events) {
  if (const auto approach = approaches_.extract(path.number); approach && approach.mapped().from_afar)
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
