#include "identity/appearance.hpp"

#include <algorithm>

namespace followspot {

void Appearance::add_own(const std::shared_ptr<const Embedding>& embedding, double time, float clarity) {
  constexpr double memory_seconds = 4;
  if (known() && mean_->size() != embedding->size()) *this = {};
  const float weight = std::max(clarity * clarity, 0.05F);
  weight_ = weight_ * float(std::exp(-std::min(time - last_time_, 2.0) / memory_seconds)) + weight;
  if (known()) {
    const float share = weight / weight_;
    own_ = std::lerp(own_, dot(*mean_, *embedding), share);
    Embedding blend = *mean_;
    for (size_t i = 0; i < blend.size(); ++i) blend[i] += share * ((*embedding)[i] - blend[i]);
    mean_ = unit_embedding(blend);
  } else {
    weight_ = weight;
  }
  if (!mean_) mean_ = embedding;
  last_ = embedding;
  last_time_ = time;
  ++samples_;
}

void Appearance::add_other(const Embedding& embedding) {
  if (!known()) return;
  const float similarity = dot(*mean_, embedding);
  others_ = std::min(others_ + 1, 30);
  other_ = std::lerp(other_, similarity, 1.F / (others_ + 0.5F));
  rival_ = std::max(similarity, std::lerp(rival_, other_, 0.01F));
}

float Appearance::likeness(float similarity) const {
  return (similarity - other_) / std::max(own_ - other_, 0.05F);
}

}  // namespace followspot
