#include "identity/gallery.hpp"

#include <algorithm>

namespace followspot {

void Gallery::remember(Entry entry) {
  forget(entry.id);
  if (entry.appearance.samples() < 2) return;  // one look does not say how much someone varies
  if (entries_.size() == capacity) entries_.pop_front();
  entries_.push_back(std::move(entry));
}

void Gallery::forget(uint64_t id) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; });
}

void Gallery::forget_before(double time) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.last_seen < time; });
}

const Gallery::Entry* Gallery::recognise(const Appearance& newcomer, double born) const {
  constexpr float least_likeness = 0.75F, least_similarity = 0.65F, clear_lead = 0.08F;
  if (!newcomer.known()) return nullptr;

  const Entry* best = nullptr;
  float first = -1, second = -1;
  for (const Entry& entry : entries_) {
    const float similarity = dot(entry.appearance.mean(), newcomer.mean());
    second = std::max(second, std::min(first, similarity));
    if (similarity > first) first = similarity, best = &entry;
  }
  if (!best || best->last_seen >= born) return nullptr;  // nobody is in two places at once
  // In a team's kit everyone resembles someone else, and then nobody is recognised.
  const float to_beat =
      std::max({second, best->appearance.rival_similarity(), newcomer.rival_similarity()}) + clear_lead;
  return first >= std::max(to_beat, least_similarity) && best->appearance.likeness(first) >= least_likeness
             ? best
             : nullptr;
}

}  // namespace followspot
