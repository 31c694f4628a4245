#include "detection/pose_finder.hpp"

#include <utility>

namespace followspot {
namespace {

std::vector<Person*> those(std::vector<Person>& people, auto chosen) {
  std::vector<Person*> result;
  for (Person& person : people) {
    if (chosen(person)) result.push_back(&person);
  }
  return result;
}

}  // namespace

PoseFinder::PoseFinder(const FinderOptions& options)
    : options_(options), zone_(options), camera_(std::in_place) {
  const Catalogue catalogue(options.model_dir);
  const Device device = Device::parse(options.device);
  if (options.detector != "none")
    detector_.emplace(catalogue.find(Role::detector, options.detector), device, options.detector_size);
  const bool has_joints = detector_ && detector_->finds_joints();
  if (options.pose.empty() ? !has_joints : options.pose != "none")
    estimator_.emplace(catalogue.find(Role::pose, options.pose), device);
}

void PoseFinder::retune(const FinderOptions& options) {
  zone_ = Zone(options);
  options_ = options;
}

std::string PoseFinder::describe() const {
  return std::format("detector {}, pose {}", detector_ ? detector_->manifest().name : "none",
                     estimator_ ? estimator_->manifest().name : "none");
}

void PoseFinder::restart() {
  camera_.emplace();
  forget_people();
}

void PoseFinder::forget_people() {
  chains_.clear();
  must_detect_ = true;
}

bool PoseFinder::detection_is_due(double now) const {
  if (must_detect_ || !options_.shortcuts || !detector_ || !estimator_) return true;
  return now - last_detection_ + timeline_.step() / 2 > to_seconds(options_.detection_interval);
}

Frame PoseFinder::find(const View& view, const Affine& upright_from_picture, Time time,
                       std::vector<Person> given) {
  const double now = timeline_.advance(time);
  if (std::exchange(bounds_, view.bounds()) != view.bounds()) forget_people();
  const CameraChange change = camera_->watch(view, chains_.boxes());
  if (change.cut) forget_people();
  Frame frame{
      .cut = change.cut, .now_from_before = change.now_from_before, .exhaustive = !options_.shortcuts};
  std::vector<Person> expected = chains_.expected(timeline_.step(), change.now_from_before);

  const Affine upright_from_view = upright_from_picture * view.picture_from_view;
  const Filter keep_wanted = [&](std::vector<Person>& people) {
    std::erase_if(people, [&](const Person& person) {
      return coverage(person.box, view.bounds()) == 0 ||
             !zone_.admits(upright_from_view(person.box), upright_from_view(view.bounds()));
    });
    if (std::ssize(people) > options_.max_detections) people.resize(options_.max_detections);
  };

  if (detection_is_due(now)) {
    for (Person& person : given) transform(person, view.picture_from_view.inverse());
    frame.people = detect(view, std::move(expected), std::move(given), keep_wanted);
    last_detection_ = now;
    must_detect_ = false;
  } else {
    frame.state = FrameState::carried;
    keep_wanted(expected);
    frame.people = carry(view, expected);
  }
  chains_.remember(frame.people, timeline_.step(), change.now_from_before);

  transform(frame, view.picture_from_view);
  frame.set_size(view.picture.width, view.picture.height);
  return frame;
}

std::vector<Person> PoseFinder::detect(const View& view, std::vector<Person> expected,
                                       std::vector<Person> given, const Filter& keep_wanted) {
  // While one core runs the detector, the others estimate poses where people are expected. Most turn out
  // right.
  std::vector<Person> found = std::move(given);
  std::vector<Person*> early;
  if (detector_) {
    Jobs jobs{[&] { found = detector_->detect(view, options_.detection_threshold); }};
    if (estimator_ && options_.shortcuts) {
      early = those(expected, [&](const Person& person) {
        return person.pose && person.score >= options_.pose_threshold;
      });
      estimator_->add_jobs(jobs, view, early);
    }
    run_on_workers(jobs);
  }
  keep_wanted(found);
  chains_.link(found, expected);
  if (!estimator_) return found;

  const auto take_early_pose = [&](Person& person) {
    const auto guess = std::ranges::find(early, person.chain, &Person::chain);
    if (guess == early.end() || iou(pose_crop((*guess)->box, 0.75F), pose_crop(person.box, 0.75F)) < 0.75F)
      return false;
    person.pose = (*guess)->pose;
    person.heatmaps = (*guess)->heatmaps;
    person.frame_from_heatmap = (*guess)->frame_from_heatmap;
    return true;
  };
  const float threshold = detector_ && options_.shortcuts ? options_.pose_threshold : -max_coordinate;
  Jobs jobs;
  estimator_->add_jobs(jobs, view, those(found, [&](Person& person) {
                         return !take_early_pose(person) && person.score >= threshold;
                       }));
  run_on_workers(jobs);
  return found;
}

std::vector<Person> PoseFinder::carry(const View& view, const std::vector<Person>& expected) {
  std::vector<Person> moved = expected;
  Jobs jobs;
  estimator_->add_jobs(jobs, view,
                       those(moved, [](const Person& person) { return person.pose.has_value(); }));
  run_on_workers(jobs);

  std::vector<Person> people;
  for (size_t i = 0; i < moved.size(); ++i) {
    if (moved[i].pose && follow_joints(moved[i], *expected[i].pose)) people.push_back(std::move(moved[i]));
  }
  return people;
}

}  // namespace followspot
