#include "perception/embedding_scheduler.hpp"

#include <algorithm>
#include <utility>

namespace followspot {
namespace {

constexpr float least_score = 0.45F;  // a fainter box shows little of anyone

bool stands_clear(const Person& person, const std::vector<Person>& people) {
  return occlusion(person.box, people, [](const Person& other) { return other.score >= least_score; }) <=
         0.35F;
}

// People from a track file have no tracklet, but an id.
uint64_t key_of(const Person& person) { return person.tracklet ? person.tracklet : person.id; }

}  // namespace

std::vector<Person*> EmbeddingScheduler::choose(std::vector<Person>& people, double now, double interval) {
  struct Claim {
    double urgency;  // 1 is due
    Person* person;
    bool clear;
  };
  constexpr double newcomer = 1e9;

  std::map<uint64_t, LastEmbedding> last_embeddings;
  std::vector<Claim> claims;
  for (Person& person : people) {
    const auto last = key_of(person) ? last_embeddings_.find(key_of(person)) : last_embeddings_.end();
    if (last != last_embeddings_.end()) last_embeddings.insert(*last);
    if (person.score < least_score || person.predicted) continue;
    const bool clear = stands_clear(person, people);
    if (last == last_embeddings_.end() || interval == 0) {
      claims.push_back({clear || !key_of(person) || interval == 0 ? newcomer : 2, &person, clear});
    } else {
      // A fresh embedding is worth most just after someone has stepped out from behind another, when a swap
      // of ids can be undone, or has come further into the picture, when they can be recognised.
      const bool changed = !last->second.clear || person.box.height > 1.25F * last->second.height;
      const double haste = clear ? (changed ? 8 : 1) : 2;
      claims.push_back({haste * (now - last->second.time) / interval, &person, clear});
    }
  }
  std::ranges::stable_sort(claims, std::greater(), &Claim::urgency);

  // In a crowd, tracklets break all the time, so a token bucket bounds the work. Only new people whom nobody
  // overlaps may exceed it.
  const auto count = double(claims.size());
  const double earned = 2 * count * (now - std::exchange(last_time_, now)) / std::max(interval, 1e-3);
  credit_ = std::clamp(credit_ + earned, -1.0, 1 + count / 4);
  std::vector<Person*> chosen;
  for (const auto& [urgency, person, clear] : claims) {
    if (urgency < 1 || (urgency < newcomer && credit_ < 1)) break;
    chosen.push_back(person);
    last_embeddings[key_of(*person)] = {now, clear, person->box.height};
    --credit_;
  }
  last_embeddings_ = std::move(last_embeddings);
  return chosen;
}

void EmbeddingScheduler::thin(std::vector<Person>& people, double now, double interval) {
  const std::vector<Person*> chosen = choose(people, now, interval);
  for (Person& person : people) {
    if (std::ranges::count(chosen, &person) == 0) person.embedding = nullptr;
  }
}

}  // namespace followspot
