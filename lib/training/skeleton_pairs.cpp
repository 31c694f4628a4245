#include "training/skeleton_pairs.hpp"

#include "training/simulation.hpp"

namespace followspot {
namespace {

Body draw_body(Person person, const Affine& change, float noise, Dice dice) {
  const float size = std::max(person.box.width, person.box.height);
  for (Joint& joint : *person.pose) {
    const float spread = size * noise * (dice.chance(0.05F) ? 4 : 1);  // now and then a joint is misplaced
    joint.x += spread * dice.normal();
    joint.y += spread * dice.normal();
  }
  person.box = jittered(person.box, noise, dice);
  transform(person, change);
  return *body_of(*person.pose, person.box);
}

}  // namespace

std::vector<Triplet> triplets_of(std::span<const PoseClip> clips) {
  std::vector<Triplet> triplets;
  for (const auto& [video, frames] : clips) {
    for (size_t i = 0; i + 1 < frames.size(); ++i) {
      for (const Person& person : frames[i]) {
        const auto next = std::ranges::find(frames[i + 1], person.id, &Person::id);
        if (next == frames[i + 1].end()) continue;
        Triplet triplet{&person, &*next};
        for (const Person& other : frames[i]) {
          if (other.id != person.id) triplet.others.push_back(&other);
        }
        if (!triplet.others.empty()) triplets.push_back(std::move(triplet));
      }
    }
  }
  return triplets;
}

std::array<Body, 3> draw_bodies(const Triplet& triplet, std::mt19937& random) {
  const Dice dice{random};
  const Affine change = Affine::scaling((dice.chance(0.5F) ? -1 : 1) * dice.between(0.85F, 1.18F), 1);
  const float noise = dice.between(0, 0.02F);
  const Person& other = *triplet.others[dice.below(triplet.others.size())];
  return {draw_body(*triplet.person, change, noise, dice), draw_body(*triplet.next, change, noise, dice),
          draw_body(other, change, noise, dice)};
}

}  // namespace followspot
