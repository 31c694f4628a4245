#include "perception/video_detector.hpp"

#include <ranges>

#include "inference/scheduler.hpp"
#include "perception/fusion.hpp"

namespace followspot {
namespace {

constexpr float least_hint = 0.2F;       // a fainter box in the overview is not even worth a closer look
constexpr float least_sighting = 0.45F;  // from here on it gets one at once

}  // namespace

VideoDetector::VideoDetector(const Catalogue& catalogue, Model model, Device device, Quality quality,
                             int size)
    : budget_(pixel_budget(quality)), detector_(std::move(model), device, size, budget_.overview) {
  if (const std::string& name = detector_.manifest().verifier; !name.empty())
    verifier_.emplace(catalogue.find(Role::verifier, name), device);
}

std::vector<Detection> VideoDetector::overview(const View& view, float threshold) const {
  return detector_.detect(view, std::min(threshold, least_hint));
}

void VideoDetector::restart() {
  planner_.reset();
  evidence_ = {};
  hints_.clear();
}

void VideoDetector::advance(double seconds, const CameraChange& change) {
  evidence_.advance(seconds, change.now_from_before);
  motion_ = change.moving;
}

std::vector<Detection> VideoDetector::complete(const View& view, std::vector<Detection> overview,
                                               float threshold) {
  if (!planner_) {
    planner_.emplace(view.bounds(), detector_.overview_scale(view), budget_, detector_.limits());
    // With a margin, for those whom the overview and the closer looks share.
    evidence_.set_small_size(1.25F * planner_->small_size());
  }
  faint_.clear();
  std::vector<Detection> found = look_closer(view, std::move(overview), threshold);

  Evidence::Judge judge;
  if (verifier_) judge = [&](std::span<const Box> boxes) { return verifier_->judge(view, boxes); };
  std::vector<float> own_scores(found.size());
  std::ranges::transform(found, own_scores.begin(), &Detection::score);
  const std::vector<Box> newcomers = evidence_.weigh(found, judge);
  planner_->reward(
      int(std::ranges::count_if(newcomers, [&](const Box& box) { return planner_->is_small(box); })));

  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].score < threshold) faint_.push_back({found[i].box, own_scores[i]});
  }
  // The detector is seldom unsure of someone large, but often of a wall or a bed.
  std::erase_if(faint_, [&](const Detection& each) {
    return each.score < least_sighting && each.box.longer_side() > view.bounds().longer_side() / 3;
  });
  std::erase_if(found, [&](const Detection& person) { return person.score < threshold; });
  std::ranges::stable_sort(found, std::greater(), &Detection::score);
  return found;
}

std::vector<Detection> VideoDetector::look_closer(const View& view, std::vector<Detection> overview,
                                                  float threshold) {
  std::vector<Box> people = evidence_.recent_people();
  for (const Detection& person : overview) {
    if (person.score >= least_sighting) people.push_back(person.box);
  }
  hints_.insert(hints_.end(), overview.begin(), overview.end());
  const std::vector<Mosaic> mosaics =
      pack_windows(planner_->plan({people, hints_, motion_}), detector_.limits());

  std::vector<std::vector<CloseLook>> results(mosaics.size());
  Jobs jobs;
  for (size_t i = 0; i < mosaics.size(); ++i)
    jobs.emplace_back(
        [&, i] { results[i] = detector_.detect(view, mosaics[i], std::min(threshold, least_hint)); });
  run_on_workers(jobs);

  hints_.clear();
  std::vector<CloseLook> looks;
  for (CloseLook& look : results | std::views::join) {
    std::ranges::copy_if(look.people, std::back_inserter(hints_), [&](const Detection& person) {
      return person.score < least_sighting && planner_->is_small(person.box, look.window.scale);
    });
    set_faint_aside(look.people, threshold);
    looks.push_back(std::move(look));
  }
  set_faint_aside(overview, threshold);
  return fuse(std::move(overview), std::move(looks), view.bounds(), *planner_);
}

void VideoDetector::set_faint_aside(std::vector<Detection>& found, float threshold) {
  std::erase_if(found, [&](const Detection& person) {
    if (person.score < threshold) faint_.push_back({person.box, person.score});
    return person.score < threshold;
  });
}

}  // namespace followspot
