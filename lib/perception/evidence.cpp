#include "perception/evidence.hpp"

#include "core/assignment.hpp"
#include "core/statistics.hpp"

namespace followspot {
namespace {

// Of a box that is no longer found. A thing is remembered for longer, or it would get a fresh start.
constexpr double memory_seconds = 2, memory_seconds_of_things = 30;
constexpr float likely_score = 0.42F;
// From here on a box is sure. The bar is higher for a small one, which may be any sign or poster far away.
constexpr float sure_probability = 0.96F, sure_probability_if_small = 0.99F;
constexpr float sure_score = 0.65F, sure_score_if_small = 0.9F;  // of a detector without a verifier

// The weights of a logistic model, chosen on pictures that neither network was trained on.
constexpr float score_weight = 10, even_score = 0.46F, overlap_weight = 3;
constexpr float opinion_weight = 0.35F, animal_weight = 1.4F, speck_weight = 0.45F;
constexpr float gain_if_moved = 0.5F, gain_if_once_sure = 1.2F;
// How much of the way to a new run's log-odds the average goes.
constexpr float newest_run_share = 0.6F;
// Under these log-odds an opinion seldom makes a person of a box, so none is asked for.
constexpr float worth_an_opinion = -0.3F, worth_an_opinion_if_moved = -1;
// A new box over this probability is a find, and one that was over the second is looked for again.
constexpr float find_probability = 0.7F, likely_probability = 0.6F;

// What stays doubtful and in one place for this long is furniture. It fades over as long again.
constexpr double patience_seconds = 3;

bool differs(const Box& a, const Box& b, float tolerance) {
  return length(a.centre() - b.centre()) > tolerance * a.longer_side();
}

// Most false boxes are second boxes on someone, so one that stands alone needs less of a score.
float overlap_with_surer(const Detection& detection, std::span<const Detection> found) {
  float most = 0;
  for (const Detection& other : found) {
    if (other.score > detection.score) most = std::max(most, iou(detection.box, other.box));
  }
  return most;
}

// What an opinion adds to the log-odds. The verifier is better at doubt than at certainty, and a few blurred
// pixels look like an animal to it.
float weight_of(const Opinion& opinion, const Box& box) {
  const float sharpness = std::clamp(box.longer_side() / 50 - 1, 0.F, 1.F);
  return opinion_weight * std::min(opinion.log_odds, 1.5F) -
         animal_weight * sharpness * std::max(opinion.animal - 1.F, 0.F);
}

}  // namespace

void Evidence::advance(double seconds, const Affine& now_from_before) {
  now_ += seconds;
  std::erase_if(candidates_,
                [&](const Candidate& each) { return now_ - each.seen > seconds + memory_seconds; });
  std::erase_if(things_, [&](const Thing& each) { return now_ - each.seen > memory_seconds_of_things; });
  for (Thing& thing : things_) thing.box = now_from_before(thing.box);
  for (Candidate& candidate : candidates_) {
    candidate.box = now_from_before(candidate.box);
    candidate.origin = now_from_before(candidate.origin);
  }
}

// Returns each box's candidate, which is new if it continues none.
std::vector<size_t> Evidence::match(std::span<const Detection> found) {
  constexpr float least_iou = 0.35F;
  const std::vector<int> matches =
      assign(int(found.size()), int(candidates_.size()), [&](int box, int known) {
        const float overlap = iou(found[box].box, candidates_[known].box);
        return overlap > least_iou ? overlap / (1 + now_ - candidates_[known].seen) : 0;
      });
  std::vector<size_t> chosen(matches.begin(), matches.end());
  for (size_t i = 0; i < found.size(); ++i) {
    if (matches[i] >= 0) continue;
    chosen[i] = candidates_.size();
    candidates_.push_back({.origin = found[i].box, .born = now_});
  }
  return chosen;
}

std::vector<Box> Evidence::weigh(std::vector<Detection>& found, const Judge& judge) {
  const size_t known = candidates_.size();
  const std::vector<size_t> chosen = match(found);
  for (size_t i = 0; i < found.size(); ++i) {
    Candidate& candidate = candidates_[chosen[i]];
    if (judge) {
      const float log_odds =
          score_weight * (found[i].score - even_score) - overlap_weight * overlap_with_surer(found[i], found);
      candidate.log_odds = std::lerp(candidate.log_odds, log_odds, chosen[i] < known ? newest_run_share : 1);
    }
    candidate.box = found[i].box;
    candidate.detector_score = found[i].score;
    candidate.seen = now_;
    candidate.moved |= differs(candidate.origin, candidate.box, 0.4F);
  }
  if (judge) ask(judge, chosen);

  std::vector<Box> newcomers;
  for (size_t i = 0; i < found.size(); ++i) {
    Candidate& candidate = candidates_[chosen[i]];
    candidate.score = believe(candidate, found, bool(judge));
    if (chosen[i] >= known && candidate.score > find_probability) newcomers.push_back(candidate.box);
  }
  for (size_t i = 0; i < found.size(); ++i) found[i].score = candidates_[chosen[i]].score;
  return newcomers;
}

bool Evidence::needs_opinion(const Candidate& candidate) const {
  const auto shape = [](const Box& box) { return std::log(box.width / box.height); };
  const bool doubtful = candidate.score > 0.4F && candidate.score < 0.85F;
  if (candidate.log_odds < (candidate.moved ? worth_an_opinion_if_moved : worth_an_opinion)) return false;
  return candidate.opinions == 0 || now_ - candidate.judged > (doubtful ? 1 : 4) ||
         std::abs(shape(candidate.box) - shape(candidate.judged_box)) > 0.45F;
}

void Evidence::ask(const Judge& judge, std::span<const size_t> chosen) {
  std::vector<Candidate*> asked;
  std::vector<Box> boxes;
  for (const size_t index : chosen) {
    if (!needs_opinion(candidates_[index])) continue;
    asked.push_back(&candidates_[index]);
    boxes.push_back(candidates_[index].box);
  }
  const std::vector<Opinion> opinions = judge(boxes);
  for (size_t i = 0; i < asked.size(); ++i) {
    Candidate& candidate = *asked[i];
    candidate.opinions = std::min(candidate.opinions + 1, 2);
    candidate.opinion =
        std::lerp(candidate.opinion, weight_of(opinions[i], candidate.box), 1.F / float(candidate.opinions));
    candidate.turns = opinions[i].turns;
    candidate.judged = now_;
    candidate.judged_box = candidate.box;
  }
}

// Whether most of the sure people who stand as far away, or further, are more than twice its size.
bool Evidence::is_dwarfed(const Box& box) const {
  int lead = 0;
  for (const Candidate& other : candidates_) {
    if (!other.sure || other.box.bottom() > box.bottom() + 0.1F * other.box.height) continue;
    lead += other.box.height > 2.2F * box.longer_side() ? 1 : -1;
  }
  return lead > 0;
}

// What the box's past adds to the log-odds: someone who falls, or walks under the camera, is still a person.
float Evidence::prior(const Candidate& candidate, std::span<const Detection> found) {
  if (!candidate.moved && !candidate.was_sure) return 0;
  // A second box on someone moves as they do, so only a box by itself gains.
  const bool alone = std::ranges::none_of(found, [&](const Detection& other) {
    return other.score > candidate.detector_score && nesting(candidate.box, other.box) > 0.5F;
  });
  return !alone ? 0 : candidate.was_sure ? gain_if_once_sure : gain_if_moved;
}

float Evidence::believe(Candidate& candidate, std::span<const Detection> found, bool verified) {
  // A glint of a dozen pixels looks just like someone seen by a thermal camera.
  const float speck = speck_weight * std::max(17 - candidate.box.longer_side(), 0.F);
  const float doubt = speck + (!candidate.moved && is_dwarfed(candidate.box) ? 3.F : 0.F);
  const float log_odds = candidate.log_odds + candidate.opinion - doubt;
  const float score = verified ? sigmoid(log_odds) : candidate.detector_score / (1 + doubt / 3);
  const bool small = candidate.box.longer_side() < small_size_;
  candidate.sure = verified ? score >= (small ? sure_probability_if_small : sure_probability)
                            : score >= (small ? sure_score_if_small : sure_score);
  candidate.was_sure |= candidate.sure;
  if (candidate.sure) return score;

  // Things are known by their place, or one would inherit the past of whoever walks by.
  const auto thing =
      std::ranges::find_if(things_, [&](const Thing& each) { return iou(each.box, candidate.box) > 0.6F; });
  if (thing != things_.end()) {
    thing->seen = now_;
    return 0;
  }
  const double still_for = candidate.moved || candidate.was_sure ? 0 : now_ - candidate.born;
  if (still_for > 2 * patience_seconds) things_.push_back({candidate.box, now_});
  const auto fade = float(std::clamp(2 - still_for / patience_seconds, 0.0, 1.0));
  return fade * (verified ? sigmoid(log_odds + prior(candidate, found)) : score);
}

std::vector<Box> Evidence::recent_people() const {
  std::vector<Box> boxes;
  const auto latest = std::ranges::max_element(candidates_, {}, &Candidate::seen);
  for (const Candidate& candidate : candidates_) {
    // A box that only the detector believes in may be plain at a closer look. A thing's score is 0.
    const bool likely = candidate.score > 0 &&
                        (candidate.score > likely_probability || candidate.detector_score >= likely_score);
    if (likely && latest->seen - candidate.seen < 0.35) boxes.push_back(candidate.box);
  }
  return boxes;
}

std::vector<int> Evidence::turns_of(const Box& box) const {
  const auto found = std::ranges::find(candidates_, box, &Candidate::judged_box);
  return found != candidates_.end() && found->judged == now_ ? found->turns : std::vector<int>();
}

}  // namespace followspot
