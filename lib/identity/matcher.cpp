#include "identity/matcher.hpp"

#include "identity/tune.hpp"

namespace followspot {

float Matcher::evidence_among(const Profile& a, const Profile& b,
                              std::span<const Profile* const> everyone) const {
  const float resemblance = likeness.evidence(a.portrait, b.portrait);
  float rival = 0;
  for (const Profile* other : everyone) {
    if (rival >= resemblance) break;
    if (other == &a || other == &b) continue;
    // Anyone else may be just another sighting of the same person.
    const float alike = std::max(likeness.evidence(a.portrait, other->portrait),
                                 likeness.evidence(b.portrait, other->portrait)) -
                        T(rslack, 0);
    if (alike > rival && (other->excludes(a) || other->excludes(b))) rival = alike;
  }
  return resemblance - std::min(rival, std::max(resemblance, 0.F)) + floor.evidence(a, b);
}

float Matcher::bar(size_t people) { return T(bar, 1.5) + T(barlog, 0.5) * std::log(float(people + 1)); }

}  // namespace followspot
