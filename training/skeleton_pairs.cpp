#include "training/skeleton_pairs.hpp"

#include "training/simulation.hpp"

namespace followspot {
namespace {

Body draw_body(Person person, const Affine& change, float noise, Random rng) {
  const float size = person.box.longer_side();
  for (Joint& joint : *person.pose) {
    const float spread = size * noise * (rng.chance(0.05F) ? 4 : 1);  // now and then a joint is misplaced
    joint.x += spread * rng.normal();
    joint.y += spread * rng.normal();
  }
  person.box = jittered(person.box, noise, rng);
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
  const Random rng{random};
  const Affine change = Affine::scaling((rng.chance(0.5F) ? -1 : 1) * rng.between(0.85F, 1.18F), 1);
  const float noise = rng.between(0, 0.02F);
  const Person& other = *triplet.others[rng.below(triplet.others.size())];
  return {draw_body(*triplet.person, change, noise, rng), draw_body(*triplet.next, change, noise, rng),
          draw_body(other, change, noise, rng)};
}

}  // namespace followspot
