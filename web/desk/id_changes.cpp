#include "web/desk/id_changes.hpp"

#include <utility>

namespace followspot {
namespace {

constexpr size_t max_remembered = size_t{2} * max_people;

}  // namespace

void IdChanges::observe(const Frame& frame) {
  for (const Person& person : frame.people) {
    if (person.id == 0 || person.track == 0) continue;
    const uint64_t before = std::exchange(id_of_track_[person.track], person.id);
    if (before == 0 || before == person.id) continue;
    for (auto& [id, successor] : successors_) successor = successor == before ? person.id : successor;
    successors_[before] = person.id;
  }
  // An id that is still in use has not been given up.
  for (const Person& person : frame.people) successors_.erase(person.id);

  if (id_of_track_.size() > max_remembered) {
    std::erase_if(id_of_track_, [&](const auto& entry) {
      return std::ranges::count(frame.people, entry.first, &Person::track) == 0;
    });
  }
  while (successors_.size() > max_remembered) successors_.erase(successors_.begin());
}

uint64_t IdChanges::current(uint64_t id) const {
  const auto found = successors_.find(id);
  return found == successors_.end() ? id : found->second;
}

}  // namespace followspot
