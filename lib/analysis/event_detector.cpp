#include "analysis/event_detector.hpp"

#include <utility>

namespace followspot {
namespace {

// One counter for each entry, in their order. Those that are used again are taken out of `counters`.
template <class Counter>
std::vector<Counter> take_counters(const auto& entries, std::vector<Counter>& counters) {
  std::map<std::string, Counter*> by_name;
  for (Counter& counter : counters) by_name[counter.count().name] = &counter;
  std::vector<Counter> taken;
  for (const auto& entry : entries) {
    const auto found = by_name.extract(entry.name);
    taken.push_back(found ? std::exchange(*found.mapped(), {}) : Counter());
  }
  return taken;
}

}  // namespace

EventDetector::EventDetector(std::string stream, bool finds_falls) : stream_(std::move(stream)) {
  if (finds_falls) falls_.emplace();
}

void EventDetector::set_zones(const ZoneSet& all) {
  const auto is_foreign = [&](const auto& entry) { return !entry.stream.empty() && entry.stream != stream_; };
  set_ = all;
  std::erase_if(set_.zones, is_foreign);
  std::erase_if(set_.lines, is_foreign);
  lines_ = take_counters(set_.lines, lines_);
  for (ZoneCounter& gone : std::exchange(zones_, take_counters(set_.zones, zones_))) gone.end_all(unstamped_);
  place_counters();
  stamp_events();
}

void EventDetector::place_counters() {
  for (size_t i = 0; i < zones_.size(); ++i) zones_[i].place(set_.zones[i], viewport_);
  for (size_t i = 0; i < lines_.size(); ++i) lines_[i].place(set_.lines[i], viewport_);
}

void EventDetector::add(const Frame& frame) {
  // A frame without anyone may come from a file that leaves such frames out, and so knows no run.
  const bool is_new_run = !frame.people.empty() && std::exchange(run_, frame.run) != frame.run;
  if (frame.cut || is_new_run || frame.viewport != viewport_) end_all();
  if (std::exchange(viewport_, frame.viewport) != viewport_) place_counters();
  stamp_ = frame.stamp;

  const PathLinker::Update update = linker_.update(frame, timeline_.advance(frame.stamp.time));
  for (const Path& path : update.ended) end(path);
  for (const Path& path : update.unseen) {
    for (LineCounter& line : lines_) {
      line.step(path, unstamped_);
      line.end(path, unstamped_);
    }
  }
  for (const auto& [path, person] : update.seen) {
    for (LineCounter& line : lines_) line.step(*path, unstamped_);
    for (ZoneCounter& zone : zones_) zone.step(*path, unstamped_);
    if (falls_) falls_->step(*path, *person, unstamped_);
  }
  stamp_events();
}

void EventDetector::end(const Path& path) {
  for (LineCounter& line : lines_) line.end(path, unstamped_);
  for (ZoneCounter& zone : zones_) zone.end(path, unstamped_);
  if (falls_) falls_->end(path, unstamped_);
}

void EventDetector::end_all() {
  for (const Path& path : linker_.end_all()) end(path);
  if (falls_) falls_->forget_lost();
  stamp_events();
}

void EventDetector::stamp_events() {
  for (Event& event : std::exchange(unstamped_, {})) {
    event.stream = stream_;
    event.stamp = stamp_;
    events_.push_back(std::move(event));
  }
}

std::vector<Event> EventDetector::take_events() { return std::exchange(events_, {}); }

Counts EventDetector::counts() const {
  Counts counts;
  for (const ZoneCounter& zone : zones_) counts.zones.push_back(zone.count());
  for (const LineCounter& line : lines_) counts.lines.push_back(line.count());
  return counts;
}

}  // namespace followspot
