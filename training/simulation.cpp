#include "training/simulation.hpp"

#include <map>
#include <utility>

namespace followspot {
namespace {

Embedding noise(int size, Random rng) {
  Embedding values(size);
  for (float& value : values) value = rng.normal();
  return values;
}

}  // namespace

std::pair<float, const Truth*> occluder(const Box& box, uint64_t id, const std::vector<Truth>& truth) {
  std::pair<float, const Truth*> most{0, nullptr};
  for (const Truth& other : truth) {
    const float covered = other.id != id && is_in_front(other.box, box) ? coverage(box, other.box) : 0;
    if (covered > most.first) most = {covered, &other};
  }
  return most;
}

void add_scaled(Embedding& sum, const Embedding& part, float weight) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += weight * part[i];
}

Box jittered(const Box& box, float spread, Random rng) {
  const auto shake = [&] {
    return Point{box.width * rng.normal(), box.height * rng.normal() / 2} * std::min(spread, 0.15F);
  };
  return Box::between(Point{box.x, box.y} + shake(), Point{box.right(), box.bottom()} + shake());
}

void simulate_fall(Clip& clip, int scored, Random rng) {
  if (clip.back().truth.empty()) return;
  const uint64_t id = clip.back().truth[rng.below(clip.back().truth.size())].id;
  const Time start =
      clip[clip.size() - 1 - rng.below(std::min<size_t>(scored, clip.size()))].frame.stamp.time;
  const float seconds = rng.between(0.03F, 0.5F), tilt = rng.between(1, 1.6F) * (rng.chance(0.5F) ? 1 : -1);
  const float pivot = rng.between(0.1F, 0.5F),
              shortening = rng.between(0, 0.4F);  // feet slide, and knees bend
  const bool rises = rng.chance(0.25F);
  for (Moment& moment : clip) {
    const float done =
        std::clamp(float(to_seconds(moment.frame.stamp.time - start)) / seconds + 0.5F, 0.F, 1.F);
    const float share = rises ? 1 - done : done, cosine = std::cos(tilt * share),
                sine = std::sin(tilt * share);
    for (Person& person : moment.frame.people) {
      if (person.id != id || share == 0) continue;
      const Box upright = person.box;
      const float length = upright.height * (1 - shortening * share);
      const float width = std::max(upright.width, length * std::abs(sine)),
                  height = std::max(upright.width, length * cosine);
      person.box =
          Box::around(upright.feet() + Point{sine * length * (0.5F - pivot), -height / 2}, width, height);
      if (person.pose) {
        const Affine turn{cosine, -sine, 0, sine, cosine, 0};
        person.pose = transformed(*person.pose, Affine::translation(person.box.centre()) * turn *
                                                    Affine::translation(upright.centre() * -1));
      }
      std::ranges::find(moment.truth, id, &Truth::id)->box = person.box;
    }
  }
}

void simulate_detector(Clip& clip, Random rng) {
  const float spread = rng.between(0.015F, 0.07F), blind_at = rng.between(0.6F, 1),
              usual_score = rng.between(0.75F, 0.95F);
  const float joint_spread = rng.between(0.003F, 0.02F);
  std::map<uint64_t, float> luck;  // errors last for some frames
  std::optional<Person> phantom;
  for (Moment& moment : clip) {
    std::vector<Person> found;
    for (Person person : moment.frame.people) {
      const float hidden = occluder(person.box, person.id, moment.truth).first;
      const float mood = luck[person.id] = 0.8F * luck[person.id] + 0.6F * rng.normal();
      if (hidden + 0.1F * mood > blind_at || rng.chance(0.01F)) continue;
      const float trouble = std::clamp(hidden * hidden + 0.08F * mood, 0.F, 1.F);
      person.score = std::clamp(usual_score - 0.6F * trouble + 0.02F * rng.normal(), 0.1F, 1.F);
      person.box = jittered(person.box, spread * (1 + 2 * trouble), rng);
      if (person.pose) {
        for (Joint& joint : *person.pose) {
          const float error = joint_spread * (1 + 3 * trouble) * person.box.height;
          joint = {joint.x + error * rng.normal(), joint.y + error * rng.normal(),
                   std::min(joint.confidence, 1.F) * rng.between(0.5F - 0.5F * trouble, 0.95F)};
        }
      }
      found.push_back(std::move(person));
    }
    if (rng.chance(0.15F)) phantom.reset();
    if (!phantom && !found.empty() && rng.chance(0.08F)) {
      const Box& like = found[rng.below(found.size())].box;
      phantom = {Affine::translation(Point{rng.normal(), rng.normal() / 3} *
                                     like.height)(jittered(like, 0.15F, rng)),
                 rng.between(0.1F, 0.55F)};
    }
    if (phantom)
      found.push_back({jittered(phantom->box, spread * 2, rng), phantom->score + rng.between(0, 0.1F)});
    moment.frame.people = std::move(found);
  }
}

void simulate_embeddings(Clip& clip, int size, Random rng) {
  struct Look {
    Embedding fixed, drift;
    double time;
  };
  const bool uniforms = rng.chance(0.4F);
  const float scene_weight = rng.between(0.2F, 1.5F),
              own_weight = uniforms ? rng.between(0.1F, 0.5F) : rng.between(0.5F, 1);
  const float drift_weight = rng.between(0.3F, 0.7F), noise_weight = rng.between(0.2F, 0.6F),
              drift_seconds = rng.between(0.3F, 2);
  const Embedding scene = noise(size, rng);
  std::vector<Embedding> teams(uniforms ? 1 + rng.below(2) : 5);
  for (Embedding& team : teams) team = noise(size, rng);

  std::map<uint64_t, Look> looks;
  const auto add_look = [&](Embedding& sum, uint64_t id, double now, float weight) {
    auto [entry, is_new] = looks.try_emplace(id, Embedding(size), Embedding(size), -1e9);
    Look& look = entry->second;
    if (is_new) {
      add_scaled(look.fixed, teams[rng.below(teams.size())], 0.6F);
      add_scaled(look.fixed, noise(size, rng), own_weight);
    }
    const auto kept = float(std::exp((std::exchange(look.time, now) - now) / drift_seconds)),
               renewed = std::sqrt(1 - kept * kept);
    for (float& value : look.drift) value = kept * value + renewed * rng.normal();
    add_scaled(sum, look.fixed, weight);
    add_scaled(sum, look.drift, weight * drift_weight);
  };

  for (Moment& moment : clip) {
    const double now = to_seconds(moment.frame.stamp.time);
    for (size_t i = 0; i < moment.labels.size(); ++i) {
      Person& person = moment.frame.people[i];
      if (!person.embedding) continue;
      const auto [covered, front] = occluder(person.box, moment.labels[i].id, moment.truth);
      const float mixed = covered * rng.between(0.3F, 1);
      Embedding sum(size);
      add_scaled(sum, scene, scene_weight);
      add_scaled(sum, noise(size, rng), noise_weight * (rng.chance(0.05F) ? 3 : 1));
      add_look(sum, moment.labels[i].id, now, 1 - mixed);
      if (front) add_look(sum, front->id, now, mixed);
      person.embedding = unit_embedding(sum);
    }
  }
}

}  // namespace followspot
