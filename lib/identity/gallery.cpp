#include "identity/gallery.hpp"

#include <algorithm>

namespace followspot::gallery {
namespace {

auto members(TrackStore& store) { return store.records() | std::views::filter(&TrackRecord::in_gallery); }

}  // namespace

void admit(TrackStore& store, TrackRecord& record) {
  if (!record.portrait.is_telling()) return;
  if (auto all = members(store); std::ranges::distance(all) == capacity)
    (*std::ranges::min_element(all, {}, &TrackRecord::last_seen)).in_gallery = false;
  record.in_gallery = true;
}

void forget_before(TrackStore& store, double time) {
  for (TrackRecord& record : store.records()) record.in_gallery &= record.last_seen >= time;
}

TrackRecord* recognise(TrackStore& store, const TrackRecord& newcomer) {
  TrackRecord* best = nullptr;
  float first = -1, second = -1;
  for (TrackRecord& record : members(store)) {
    const float similarity = record.portrait.similarity(newcomer.portrait);
    second = std::max(second, std::min(first, similarity));
    if (similarity > first) first = similarity, best = &record;
  }
  if (!best || best->last_seen >= newcomer.first_seen) return nullptr;  // nobody is in two places at once

  // Two people in like clothes, standing alike, reach 0.85. So someone who always looked the same must come
  // back looking the same, and only someone who varied may differ.
  const float least = std::clamp(best->portrait.consistency() + 0.05F, 0.75F, 0.92F);
  // In a team's kit everyone resembles someone else, and then nobody is recognised.
  constexpr float clear_lead = 0.06F;
  const float rival =
      std::max({second, best->appearance.rival_similarity(), newcomer.appearance.rival_similarity()});
  return first >= std::max(least, rival + clear_lead) ? best : nullptr;
}

}  // namespace followspot::gallery
