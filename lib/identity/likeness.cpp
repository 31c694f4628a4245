#include "identity/likeness.hpp"

#include "identity/tune.hpp"

namespace followspot {
namespace {

using Look = Portrait::Look;

bool compare(const Look& a, const Look& b) {
  return a.samples > 0 && b.samples > 0 && a.mean.size() == b.mean.size();
}

float evidence_of(const Look& a, const Look& b, float strangers) {
  // What all people have in common says nothing, so products are taken without it.
  const auto product = [&](const Look& x, const Look& y) {
    return (dot(x.mean, y.mean) - strangers) / (1 - strangers);
  };
  // A mean shrinks as it takes in more views. One of full length is a single view, however often it was seen.
  const float length = std::sqrt(std::max(product(a, a), 0.3F) * std::max(product(b, b), 0.3F));
  const float cosine = product(a, b) / length;
  // Two single views of one person may well differ, but two means over many views must agree.
  const float even = T(b0, 0.9) - T(b1, 0.62) * length;
  return T(s, 11) * (cosine - even) / std::pow(length, T(sp, 0.5));
}

}  // namespace

// With a model that is not known, it starts cautiously.
Likeness::Likeness(std::string_view embedding_model)
    : strangers_(embedding_model == "builtin-reid" ? T(mu, 0.5) : 0.5F), comparisons_(20) {}

void Likeness::learn_strangers(const Portrait& a, const Portrait& b) {
  for (const Look& one : a.looks) {
    for (const Look& other : b.looks) {
      if (!compare(one, other)) continue;
      comparisons_ = std::min(comparisons_ + 1, 2000.F);
      strangers_ = std::min(std::lerp(strangers_, dot(one.mean, other.mean), 1 / comparisons_), 0.95F);
    }
  }
}

float Likeness::evidence(const Portrait& a, const Portrait& b) const {
  // Each pair of looks counts by how much both have seen. Whole bodies tell people apart best.
  float sum = 0, weights = 0;
  for (const auto one : {Portrait::upper_body, Portrait::whole}) {
    for (const auto other : {Portrait::upper_body, Portrait::whole}) {
      const Look &x = a.looks[one], &y = b.looks[other];
      if (!compare(x, y)) continue;
      const float trust = one != other ? T(tx, 0.5) : one == Portrait::whole ? 1 : T(tu, 0.7);
      const float weight = trust * trust / (1 / x.samples + 1 / y.samples);
      sum += weight * trust * evidence_of(x, y, strangers_);
      weights += weight;
    }
  }
  return weights > 0 ? sum / weights : 0;
}

}  // namespace followspot
