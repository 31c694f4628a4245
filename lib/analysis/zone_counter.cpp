#include "analysis/zone_counter.hpp"

#include <ranges>

namespace followspot {
namespace {

constexpr double seconds_to_settle = 1;  // just inside the edge
constexpr float most_parts_of_step = 64;

bool runs_along_border(const Segment& edge, const Box& viewport) {
  const Box inner = inside_border(viewport), span = Box::between(edge.from, edge.to);
  return span.right() < inner.x || span.x > inner.right() || span.bottom() < inner.y ||
         span.y > inner.bottom();
}

// Area over perimeter: half the way from a square's edge to its middle.
float half_depth(const std::vector<Segment>& edges) {
  double twice_area = 0, perimeter = 0;
  for (const auto& [from, to] : edges) {
    twice_area += double(from.x) * to.y - double(to.x) * from.y;
    perimeter += length(to - from);
  }
  return perimeter > 0 ? float(std::abs(twice_area) / 2 / perimeter) : 0;
}

Box bounds_of(const Polygon& corners) {
  const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
  return Box::between({left.x, top.y}, {right.x, bottom.y});
}

}  // namespace

void ZoneCounter::place(const Zone& zone, const Box& viewport) {
  zone_ = zone;
  corners_ = in_pixels(zone.points, viewport);
  corners_.push_back(corners_.front());
  bounds_ = bounds_of(corners_);
  edges_ = segments_through(corners_);
  widest_margin_ = std::max(1.F, half_depth(edges_) / 2);
  std::erase_if(edges_, [&](const Segment& edge) { return runs_along_border(edge, viewport); });
}

// A long step, as after skipped frames, is taken in parts, so that it cannot jump over the zone.
void ZoneCounter::step(const Path& path, std::vector<Event>& events) {
  const Footing &from = path.before, &to = path.now;
  const bool is_near = intersection(grown(Box::between(from.feet, to.feet), 1), bounds_).area() > 0;
  if (!is_near && !stays_.contains(path.number)) return;
  const int parts = int(std::min(1 + length(to.feet - from.feet) / (1 + margin(to)), most_parts_of_step));
  for (int part = 1; part <= parts; ++part) {
    const float share = float(part) / float(parts);
    observe(path, {std::lerp(from.time, to.time, share), from.feet + (to.feet - from.feet) * share, to.size},
            events);
  }
}

void ZoneCounter::observe(const Path& path, const Footing& at, std::vector<Event>& events) {
  const auto is_clear = [&] { return distance(edges_, at.feet) > margin(at); };
  if (!contains(corners_, at.feet)) {
    const auto stay = stays_.find(path.number);
    if (stay != stays_.end() && (stay->second.entered_as == 0 || is_clear())) end(path, events);
    return;
  }
  Stay& stay = stays_.try_emplace(path.number, Stay{.from = at.time}).first->second;
  stay.path = path;
  stay.to = at.time;
  if (stay.entered_as == 0) {
    if (stay.to - stay.from < seconds_to_settle && !is_clear()) return;
    stay.entered_as = path.id;
    report(Event::Type::enter, stay, events);
  }
  if (zone_.dwell > 0 && stay.to - stay.from >= zone_.dwell && !std::exchange(stay.dwelt, true))
    report(Event::Type::dwell, stay, events);
}

void ZoneCounter::end(const Path& path, std::vector<Event>& events) {
  if (const auto stay = stays_.extract(path.number); stay && stay.mapped().entered_as != 0) {
    stay.mapped().path = path;
    report(Event::Type::exit, stay.mapped(), events);
  }
}

void ZoneCounter::end_all(std::vector<Event>& events) {
  while (!stays_.empty()) end(Path(stays_.begin()->second.path), events);
}

void ZoneCounter::report(Event::Type type, const Stay& stay, std::vector<Event>& events) const {
  Event& event = events.emplace_back(stay.path.event(type, stay.entered_as));
  event.zone = zone_.name;
  if (type != Event::Type::enter) event.seconds = stay.to - stay.from;
}

Counts::OfZone ZoneCounter::count() const {
  return {zone_.name, std::ranges::count_if(stays_ | std::views::values,
                                            [](const Stay& stay) { return stay.entered_as != 0; })};
}

}  // namespace followspot
