#pragma once

#include <functional>

#include "core/frame.hpp"
#include "perception/verifier.hpp"

namespace followspot {

// Gathers, from one run of the detector to the next, the evidence that each box holds a person: the
// detector's scores, a verifier's opinions, and whether it ever moves.
class Evidence {
 public:
  using Judge = std::function<std::vector<Opinion>(std::span<const Box>)>;

  // Boxes whose longer side is under this many pixels count as small.
  void set_small_size(float pixels) { small_size_ = pixels; }

  // Call this for every picture.
  void advance(double seconds, const Affine& now_from_before);

  // Takes in one run's boxes, and returns the likely people among them who are new. With a `judge`, each
  // score becomes the probability of a person; without one it is only lowered, for things.
  std::vector<Box> weigh(std::vector<Detection>& found, const Judge& judge);

  // Those who are likely to be people, and were seen a moment ago.
  std::vector<Box> recent_people() const;

  // How the person in this box may be turned, if the verifier has just said so.
  std::vector<int> turns_of(const Box& box) const;

 private:
  struct Candidate {
    Box box, origin, judged_box;
    double born = 0, seen = 0, judged = 0;
    float log_odds = 0;  // from the detector, averaged over its last few runs
    float opinion = 0;   // what the verifier adds, averaged too
    std::vector<int> turns;
    int opinions = 0;
    float detector_score = 0, score = 0;
    bool moved = false, sure = false, was_sure = false;
  };

  struct Thing {
    Box box;
    double seen;
  };

  std::vector<size_t> match(std::span<const Detection> found);
  bool needs_opinion(const Candidate& candidate) const;
  void ask(const Judge& judge, std::span<const size_t> chosen);
  bool is_dwarfed(const Box& box) const;
  static float prior(const Candidate& candidate, std::span<const Detection> found);
  float believe(Candidate& candidate, std::span<const Detection> found, bool verified);

  float small_size_ = 0;
  double now_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<Thing> things_;
};

}  // namespace followspot
