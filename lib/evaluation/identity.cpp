#include "evaluation/identity.hpp"

namespace followspot {

IdentityScores count_identity(const Comparison& comparison, double threshold) {
  std::unordered_map<uint64_t, double> shared_frames;
  for (const Comparison::Step& step : comparison.steps) {
    for (const Pairing& pair : step.alike) {
      if (pair.gain >= threshold) ++shared_frames[step.key(pair)];
    }
  }
  std::vector<Pairing> pairs;
  pairs.reserve(shared_frames.size());
  for (const auto& [key, count] : shared_frames) {
    pairs.push_back({Comparison::true_track(key), Comparison::found_track(key), count});
  }
  IdentityScores identity{0, double(comparison.truth.total()), double(comparison.found.total())};
  for (const int chosen : assign(pairs)) identity.matches += pairs[chosen].gain;
  return identity;
}

IdentityScores& IdentityScores::operator+=(const IdentityScores& other) {
  matches += other.matches;
  truths += other.truths;
  results += other.results;
  return *this;
}

}  // namespace followspot
