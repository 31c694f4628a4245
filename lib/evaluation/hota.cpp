#include "evaluation/hota.hpp"

#include <cmath>
#include <utility>

namespace followspot {
namespace {

using Level = Hota::Level;

double threshold(int level) { return 0.05 + 0.05 * level; }

double mean(const Hota& hota, auto score) {
  double sum = 0;
  for (const Level& level : hota.levels) sum += score(level);
  return sum / Hota::threshold_count;
}

double mean_per_match(const Hota& hota, double Level::* sum) {
  return mean(hota, [&](const Level& level) { return share(level.*sum, level.matches); });
}

double detection_accuracy(const Hota& hota, const Level& level) {
  return share(level.matches, hota.truths + hota.results - level.matches);
}

// For each pair of tracks, a soft count of the frames that they share over those that either is in.
std::unordered_map<uint64_t, double> alignments(const Comparison& comparison) {
  std::unordered_map<uint64_t, double> result;
  std::vector<double> rows, columns;
  for (const Comparison::Step& step : comparison.steps) {
    rows.assign(step.truth.size(), 0);
    columns.assign(step.found.size(), 0);
    for (const Pairing& pair : step.alike) rows[pair.row] += pair.gain, columns[pair.column] += pair.gain;
    for (const Pairing& pair : step.alike) {
      result[step.key(pair)] += pair.gain / (rows[pair.row] + columns[pair.column] - pair.gain);
    }
  }
  for (auto& [key, shared] : result) {
    shared /= comparison.truth.length(Comparison::true_track(key)) +
              comparison.found.length(Comparison::found_track(key)) - shared;
  }
  return result;
}

// A pair of tracks at one threshold. A fragment ends when the true track is matched to another.
struct Tally {
  int matches = 0;
  int fragment = 0;    // the length of the latest
  double squares = 0;  // of the lengths of all

  void add(bool continues) {
    if (!continues) fragment = 0;
    squares += 2 * fragment++ + 1;
    ++matches;
  }
};

}  // namespace

Hota count_hota(const Comparison& comparison, HotaMatching matching) {
  Hota hota{double(comparison.truth.total()), double(comparison.found.total())};
  std::unordered_map<uint64_t, double> alignment;
  if (matching == HotaMatching::aligned) alignment = alignments(comparison);

  std::unordered_map<uint64_t, std::array<Tally, Hota::threshold_count>> tallies;
  std::vector<std::array<int, Hota::threshold_count>> partners(comparison.truth.size());
  std::vector<Pairing> weighted;
  for (const Comparison::Step& step : comparison.steps) {
    weighted = step.alike;
    if (matching == HotaMatching::aligned) {
      for (Pairing& pair : weighted) pair.gain *= alignment[step.key(pair)];
    }
    for (const int chosen : assign(weighted)) {
      const Pairing& pair = step.alike[chosen];
      auto& tally = tallies[step.key(pair)];
      const int found = step.found[pair.column];
      for (int i = 0; i < Hota::threshold_count && reaches(pair.gain, threshold(i)); ++i) {
        tally[i].add(std::exchange(partners[step.truth[pair.row]][i], found) == found);
        hota.levels[i].similarity += pair.gain;
      }
    }
  }

  for (const auto& [key, tally] : tallies) {
    const double truths = comparison.truth.length(Comparison::true_track(key));
    const double results = comparison.found.length(Comparison::found_track(key));
    for (int i = 0; i < Hota::threshold_count; ++i) {
      const double matches = tally[i].matches, either = truths + results - matches;
      Level& level = hota.levels[i];
      level.matches += matches;
      level.association += matches * matches / either;
      level.association_recall += matches * matches / truths;
      level.association_precision += matches * matches / results;
      level.fragmentation += tally[i].squares / either;
    }
  }
  return hota;
}

Hota& Hota::operator+=(const Hota& other) {
  truths += other.truths;
  results += other.results;
  for (int i = 0; i < threshold_count; ++i) {
    for (const auto sum :
         {&Level::matches, &Level::similarity, &Level::association, &Level::association_recall,
          &Level::association_precision, &Level::fragmentation}) {
      levels[i].*sum += other.levels[i].*sum;
    }
  }
  return *this;
}

double Hota::hota() const {
  return mean(*this, [&](const Level& level) {
    return std::sqrt(detection_accuracy(*this, level) * share(level.association, level.matches));
  });
}

double Hota::det_a() const {
  return mean(*this, [&](const Level& level) { return detection_accuracy(*this, level); });
}

double Hota::det_re() const {
  return mean(*this, [&](const Level& level) { return share(level.matches, truths); });
}

double Hota::det_pr() const {
  return mean(*this, [&](const Level& level) { return share(level.matches, results); });
}

double Hota::ass_a() const { return mean_per_match(*this, &Level::association); }
double Hota::ass_re() const { return mean_per_match(*this, &Level::association_recall); }
double Hota::ass_pr() const { return mean_per_match(*this, &Level::association_precision); }
double Hota::frag_a() const { return mean_per_match(*this, &Level::fragmentation); }

// TrackEval counts a threshold without matches as perfect.
double Hota::loc_a() const {
  return mean(*this,
              [](const Level& level) { return level.matches > 0 ? level.similarity / level.matches : 1; });
}

}  // namespace followspot
