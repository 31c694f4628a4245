#pragma once

#include "core/embedding.hpp"

namespace followspot {

// What a track has looked like. Similarities mean different things for each model and scene, so it also
// learns how alike this person usually is to themselves, and to others.
class Appearance {
 public:
  // `clarity` is from 0, for someone hidden, to 1.
  void add_own(const std::shared_ptr<const Embedding>& embedding, double time, float clarity);
  void add_other(const Embedding& embedding);

  bool known() const { return last_ != nullptr; }
  int samples() const { return samples_; }
  double last_time() const { return last_time_; }
  const Embedding& mean() const { return *mean_; }
  const Embedding& last() const { return *last_; }

  float own_similarity() const { return own_; }
  float other_similarity() const { return other_; }
  // The most that anyone else has resembled this person, lately.
  float rival_similarity() const { return rival_; }
  // Rescales a similarity, so that 0 is usual for others and 1 for this person.
  float likeness(float similarity) const;

 private:
  std::shared_ptr<const Embedding> mean_, last_;
  double last_time_ = 0;
  int samples_ = 0, others_ = 0;
  float weight_ = 0;
  float own_ = 0.8F, other_ = 0.5F, rival_ = 0;
};

}  // namespace followspot
