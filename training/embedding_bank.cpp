#include "training/embedding_bank.hpp"

#include <map>

#include "identity/portrait.hpp"
#include "training/simulation.hpp"

namespace followspot {
namespace {

constexpr double rate = 5;  // samples a second

}  // namespace

void EmbeddingBank::add(const Sequence& sequence) {
  std::map<uint64_t, std::vector<std::shared_ptr<const Embedding>>> seen;
  for (size_t i = 0; i < sequence.detections.size(); i += std::max(1L, std::lround(sequence.rate / rate))) {
    const std::vector<Person>& people = sequence.detections[i].people;
    const std::vector<Attribution> labels = label_detections(people, truth_in(sequence, i));
    for (size_t k = 0; k < people.size(); ++k) {
      if (labels[k].best && people[k].embedding && clarity(people[k], people) > 0.6F)
        seen[labels[k].id].push_back(people[k].embedding);
    }
  }
  for (auto& [id, samples] : seen) {
    if (double(samples.size()) >= 2 * rate) people_.push_back(std::move(samples));
  }
}

void EmbeddingBank::lend(Clip& clip, Random rng) const {
  // Neighbours in the bank come from one scene, so they share its light.
  const size_t first = rng.below(people_.size()), offset = rng.below(1000);
  const float uniform =
      rng.chance(0.3F) ? rng.between(0.5F, 2) : 0;  // a team's kit is one more person, in everyone
  std::map<uint64_t, size_t> order;
  const auto look = [&](size_t person, size_t sample) -> const Embedding& {
    const auto& samples = people_[(first + person) % people_.size()];
    const size_t last = samples.size() - 1, at = (offset + sample) % (2 * last);
    return *samples[std::min(at, 2 * last - at)];  // to and fro
  };
  for (Moment& moment : clip) {
    const auto sample = size_t(to_seconds(moment.frame.stamp.time) * rate);
    for (size_t i = 0; i < moment.labels.size(); ++i) {
      Person& person = moment.frame.people[i];
      if (!person.embedding) continue;
      Embedding sum(look(0, 0).size());
      const auto add = [&](uint64_t id, float weight) {
        const size_t lender = order.try_emplace(id, order.size() + 1).first->second;
        add_scaled(sum, look(lender, sample), weight);
        add_scaled(sum, look(0, sample + 7 * lender), weight * uniform);
      };
      const auto [covered, front] = occluder(person.box, moment.labels[i].id, moment.truth);
      const float mixed = covered * rng.between(0.3F, 1);
      add(moment.labels[i].id, 1 - mixed);
      if (front) add(front->id, mixed);
      person.embedding = unit_embedding(sum);
    }
  }
}

}  // namespace followspot
