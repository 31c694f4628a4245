#include "reid/rota.hpp"

#include <algorithm>
#include <utility>

namespace followspot {
namespace {

constexpr float least_score = 0.45F;  // a fainter box shows little of anyone

bool stands_clear(const Person& person, const std::vector<Person>& people) {
  return std::ranges::none_of(people, [&](const Person& other) {
    return &other != &person && other.score >= least_score && coverage(person.box, other.box) > 0.35F;
  });
}

}  // namespace

std::vector<Person*> Rota::choose(std::vector<Person>& people, double now, double interval) {
  struct Claim {
    double urgency;  // 1 is due
    Person* person;
    bool clear;
  };
  constexpr double newcomer = 1e9;

  std::map<uint64_t, Visit> visits;
  std::vector<Claim> claims;
  for (Person& person : people) {
    const auto last = person.chain ? visits_.find(person.chain) : visits_.end();
    if (last != visits_.end()) visits.insert(*last);
    if (person.score < least_score || person.predicted) continue;
    const bool clear = stands_clear(person, people);
    if (last == visits_.end() || interval == 0) {
      claims.push_back({clear || !person.chain || interval == 0 ? newcomer : 2, &person, clear});
    } else {
      // Stepping out from behind someone is the moment when a swap can be undone.
      const double haste = clear ? (last->second.clear ? 1 : 8) : 2;
      claims.push_back({haste * (now - last->second.time) / interval, &person, clear});
    }
  }
  std::ranges::stable_sort(claims, std::greater(), &Claim::urgency);

  // In a crowd, chains break all the time. The credit bounds the work; only newcomers in the clear overdraw
  // it.
  const auto count = double(claims.size());
  const double earned = 2 * count * (now - std::exchange(last_time_, now)) / std::max(interval, 1e-3);
  credit_ = std::clamp(credit_ + earned, -1.0, 1 + count / 4);
  std::vector<Person*> chosen;
  for (const auto& [urgency, person, clear] : claims) {
    if (urgency < 1 || (urgency < newcomer && credit_ < 1)) break;
    chosen.push_back(person);
    visits[person->chain] = {now, clear};
    --credit_;
  }
  visits_ = std::move(visits);
  return chosen;
}

void Rota::thin(std::vector<Person>& people, double now, double interval) {
  const std::vector<Person*> chosen = choose(people, now, interval);
  for (Person& person : people) {
    if (std::ranges::count(chosen, &person) == 0) person.embedding = nullptr;
  }
}

}  // namespace followspot
