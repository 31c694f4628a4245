#include "evaluation/clear.hpp"

namespace followspot {

Clear count_clear(const Comparison& comparison, double threshold) {
  struct History {
    int partner = -1;  // the found track of the last match
    int step = -1;     // of the last match
    int matches = 0;
  };
  constexpr double loyalty = 1000;  // outweighs any similarity, so that a match lasts while it can

  Clear clear;
  std::vector<History> histories(comparison.truth.size());
  std::vector<Pairing> weighted;
  int now = 0;  // TrackEval lets a match last over frames in which either side is empty
  for (const Comparison::Step& step : comparison.steps) {
    if (step.truth.empty() || step.found.empty()) continue;
    weighted = step.alike;
    for (Pairing& pair : weighted) {
      const History& history = histories[step.truth[pair.row]];
      const bool continues = history.step == now - 1 && history.partner == step.found[pair.column];
      pair.gain = reaches(pair.gain, threshold) ? pair.gain + loyalty * continues : 0;
    }
    for (const int chosen : assign(weighted)) {
      const Pairing& pair = step.alike[chosen];
      History& history = histories[step.truth[pair.row]];
      const int found = step.found[pair.column];
      if (history.matches > 0) {
        clear.switches += history.partner != found;
        clear.fragmentations += history.step != now - 1;
      }
      history = {found, now, history.matches + 1};
      ++clear.matches;
      clear.similarity += pair.gain;
    }
    ++now;
  }

  clear.misses = comparison.truth.total() - clear.matches;
  clear.false_positives = comparison.found.total() - clear.matches;
  for (int track = 0; track < comparison.truth.size(); ++track) {
    const double tracked = histories[track].matches / comparison.truth.length(track);
    ++(tracked > 0.8 ? clear.mostly_tracked : tracked >= 0.2 ? clear.partly_tracked : clear.mostly_lost);
  }
  return clear;
}

Clear& Clear::operator+=(const Clear& other) {
  for (const auto count :
       {&Clear::matches, &Clear::misses, &Clear::false_positives, &Clear::switches, &Clear::fragmentations,
        &Clear::mostly_tracked, &Clear::partly_tracked, &Clear::mostly_lost}) {
    this->*count += other.*count;
  }
  similarity += other.similarity;
  return *this;
}

}  // namespace followspot
