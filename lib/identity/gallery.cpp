#include "identity/gallery.hpp"

#include <algorithm>

namespace followspot {

void Gallery::remember(Entry entry) {
  forget(entry.id);
  if (!entry.portrait.is_telling()) return;
  if (entries_.size() == capacity) entries_.pop_front();
  entries_.push_back(std::move(entry));
}

void Gallery::forget(uint64_t id) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; });
}

void Gallery::forget_before(double time) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.last_seen < time; });
}

const Gallery::Entry* Gallery::recognise(const Entry& newcomer) const {
  const Entry* best = nullptr;
  float first = -1, second = -1;
  for (const Entry& entry : entries_) {
    const float similarity = entry.portrait.similarity(newcomer.portrait);
    second = std::max(second, std::min(first, similarity));
    if (similarity > first) first = similarity, best = &entry;
  }
  if (!best || best->last_seen >= newcomer.first_seen) return nullptr;  // nobody is in two places at once

  // Two people in like clothes, standing alike, reach 0.85. So someone who always looked the same must come
  // back looking the same, and only someone who varied may differ.
  const float least = std::clamp(best->portrait.consistency() + 0.05F, 0.75F, 0.92F);
  // In a team's kit everyone resembles someone else, and then nobody is recognised.
  constexpr float clear_lead = 0.06F;
  const float rival = std::max({second, best->rival_similarity, newcomer.rival_similarity});
  return first >= std::max(least, rival + clear_lead) ? best : nullptr;
}

}  // namespace followspot
