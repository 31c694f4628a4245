#include "analysis/event_summary.hpp"

#include <ranges>

namespace followspot {

void EventSummary::add(const Event& event) {
  if (!event.key.empty() && !keys_.insert(event.key).second) return;
  const Stamp& stamp = event.stamp;
  const double time = to_seconds(stamp.utc ? stamp.utc->time_since_epoch() : stamp.time);
  Stream& stream = streams_[{event.stream, stamp.utc.has_value()}];
  stream.from = std::min(stream.from, time);
  double& end = stream.ends.try_emplace(file_, time).first->second;
  end = std::max(end, time);

  using enum Event::Type;
  Mark mark{time, event.type == enter || event.type == fall, event.id, event.seconds.value_or(0), file_};
  if (event.type == cross) {
    LineHistory& line = stream.lines[event.zone];
    (event.direction == Event::Direction::in ? line.in : line.out).push_back(time);
  } else if (event.type == enter || event.type == exit) {
    stream.zones[event.zone].push_back(mark);
  } else if (event.type != dwell) {
    mark.name = event.name;
    stream.falls.push_back(mark);
  }
}

// An end belongs to the latest beginning with its id. An earlier one is from a run that was killed.
std::vector<EventSummary::Pair> EventSummary::paired(const std::vector<Mark>& marks) {
  std::vector<const Mark*> in_order(marks.size());
  std::ranges::transform(marks, in_order.begin(), [](const Mark& mark) { return &mark; });
  std::ranges::stable_sort(in_order, {}, &Mark::time);
  std::vector<Pair> pairs;
  std::map<uint64_t, std::vector<size_t>> open;  // by id
  for (const Mark* mark : in_order) {
    std::vector<size_t>& begun = open[mark->id];
    if (mark->begins) {
      begun.push_back(pairs.size());
      pairs.push_back({mark, nullptr});
    } else if (begun.empty()) {
      pairs.push_back({nullptr, mark});
    } else {
      pairs[begun.back()].end = mark;
      begun.pop_back();
    }
  }
  return pairs;
}

std::vector<StreamHistory> EventSummary::histories() const {
  std::vector<StreamHistory> histories;
  for (const auto& [key, stream] : streams_) {
    const double to = std::ranges::max(stream.ends | std::views::values);
    StreamHistory& history = histories.emplace_back(key.first, key.second, stream.from, to, stream.lines);
    for (const auto& [name, marks] : stream.zones) {
      ZoneHistory& zone = history.zones[name];
      for (const auto [enter, exit] : paired(marks)) {
        // An exit is stamped when it became certain, so its seconds tell better when the stay ended.
        const double from = enter ? enter->time : std::max(stream.from, exit->time - exit->seconds);
        zone.stays.push_back(
            {from, exit ? std::min(exit->time, from + exit->seconds) : stream.ends.at(enter->file)});
        if (enter) zone.enters.push_back(from);
        if (exit) zone.durations.push_back(exit->seconds);
        zone.without_exit += !exit;
      }
      std::ranges::sort(zone.durations);
    }
    for (const auto [fall, rise] : paired(stream.falls)) {
      if (fall)
        history.falls.push_back(
            {fall->time, fall->id, fall->name, rise ? std::optional(rise->seconds) : std::nullopt});
    }
  }
  return histories;
}

std::vector<double> count_by_period(std::span<const double> times, std::span<const double> edges) {
  std::vector<double> counts(edges.size() - 1);
  for (const double time : times) ++counts.at(std::ranges::upper_bound(edges, time) - edges.begin() - 1);
  return counts;
}

Occupancy occupancy_by_period(std::span<const ZoneHistory::Stay> stays, std::span<const double> edges) {
  std::vector<std::pair<double, int>> changes;
  for (const auto [from, to] : stays) {
    changes.emplace_back(from, 1);
    changes.emplace_back(std::max(to, std::nextafter(from, INFINITY)), -1);  // however short, it counts
  }
  std::ranges::sort(changes);

  Occupancy occupancy;
  auto change = changes.begin();
  double inside = 0;
  for (size_t period = 0; period + 1 < edges.size(); ++period) {
    const double end = edges[period + 1];
    double now = edges[period], peak = 0, person_seconds = 0;
    while (now < end) {
      for (; change != changes.end() && change->first <= now; ++change) inside += change->second;
      const double next = change == changes.end() ? end : std::min(change->first, end);
      peak = std::max(peak, inside);
      person_seconds += inside * (next - now);
      now = next;
    }
    occupancy.peak.push_back(peak);
    occupancy.mean.push_back(person_seconds / (end - edges[period]));
  }
  return occupancy;
}

}  // namespace followspot
