#include "perception/pose_finder.hpp"

#include <utility>

namespace followspot {
namespace {

constexpr float sure_score = 0.55F;
constexpr float same_crop_iou = 0.82F;  // above it, a pose from one crop holds for the other

constexpr const char* light_pose = "builtin-pose";
constexpr int large_size =
    160;  // in pixels; up to it, the light network's crop loses next to nothing of a person

}  // namespace

PoseFinder::PoseFinder(const FinderOptions& options) {
  const RegionMask checked(options);  // a bad polygon is refused now, not at the first picture
  const Catalogue catalogue(options.model_dir);
  const Device device = Device::parse(options.device);
  if (options.detector != "none") {
    detector_.emplace(catalogue, choose(catalogue, Role::detector, options), device, options.quality,
                      options.detector_size);
  }
  const bool has_joints = detector_ && detector_->detector().finds_joints();
  if (options.pose.empty() ? has_joints : options.pose == "none") return;
  estimator_.emplace(choose(catalogue, Role::pose, options), device);
  if (options.pose.empty() && options.quality != Quality::best && estimator_->manifest().height > large_size)
    light_estimator_.emplace(catalogue.find(Role::pose, light_pose), device);
}

Model PoseFinder::choose(const Catalogue& catalogue, Role role, const FinderOptions& options) {
  const bool pose = role == Role::pose;
  const std::string& asked = pose ? options.pose : options.detector;
  if (!asked.empty() || options.quality == Quality::balanced) return catalogue.find(role, asked);
  if (options.quality == Quality::fast) return catalogue.find(role, pose ? light_pose : "");
  // A size that is asked for is one that the large detector cannot take.
  if (!pose && options.detector_size) return catalogue.find(role);
  const std::string_view best = pose ? best_pose : best_detector;
  if (catalogue.has(best)) return catalogue.find(role, std::string(best));
  missing_.push_back(best);
  return catalogue.find(role);
}

std::string PoseFinder::describe() const {
  return std::format("detector {}, pose {}{}", detector_ ? detector_->detector().manifest().name : "none",
                     estimator_ ? estimator_->manifest().name : "none",
                     light_estimator_ ? std::format(" and {}", light_pose) : "");
}

void PoseFinder::restart() {
  camera_.emplace();
  since_detection_.reset();
  forget_people();
}

void PoseFinder::forget_people() {
  linker_.clear();
  if (detector_) detector_->restart();
  must_detect_ = true;
}

Time PoseFinder::detection_period(const FinderOptions& options, Time step) const {
  // At least every other frame is carried, unless the frames are too far apart for that.
  const Time interval = options.detection_interval;
  return !thrifty(options) || step > 1.9 * interval ? step : std::max(interval, 2 * step);
}

std::unique_ptr<PoseFinder::Search> PoseFinder::begin(const FinderOptions& options, const View& view,
                                                      const Affine& upright_from_picture, Time time,
                                                      std::vector<Person> given) {
  timeline_.advance(time);
  for (Person& person : given) transform(person, view.picture_from_view.inverse());
  auto search =
      std::make_unique<Search>(options, view, upright_from_picture, timeline_.step(), std::move(given));

  const Time step = from_seconds(search->step);
  if (!since_detection_ || (*since_detection_ += step) + step / 2 > detection_period(options, step)) {
    since_detection_ = Time(0);
    start_detector(*search);
  }
  return search;
}

void PoseFinder::start_detector(Search& search) const {
  if (!detector_ || search.detecting) return;
  search.detecting.emplace([this, &search] {
    search.found = detector_->overview(search.view, search.options.detection_threshold);
  });
}

Frame PoseFinder::finish(Search& search) {
  options_ = search.options;
  const View& view = search.view;
  if (std::exchange(bounds_, view.bounds()) != view.bounds()) forget_people();
  const CameraChange change = camera_->watch(view, linker_.boxes());
  if (change.cut) forget_people();
  if (must_detect_) start_detector(search);
  if (detector_) detector_->advance(search.step, change);
  Frame frame{
      .cut = change.cut, .now_from_before = change.now_from_before, .exhaustive = !options_.shortcuts};

  const RegionMask mask(options_);
  const Affine upright_from_view = search.upright_from_picture * view.picture_from_view;
  const auto wanted = [&](const Person& person) {
    return coverage(person.box, view.bounds()) > 0 &&
           mask.admits(upright_from_view(person.box), upright_from_view(view.bounds()));
  };
  std::vector<Tracklet> tracklets = linker_.follow(view, search.step, change.now_from_before);
  if (search.detecting || !detector_) {
    if (search.detecting) {
      search.detecting->finish();
      search.found = detector_->complete(view, std::move(search.found), options_.detection_threshold);
    }
    std::erase_if(search.found, std::not_fn(wanted));
    tracklets = adopt(view, std::move(search.found), tracklets);
  } else {
    frame.state = FrameState::carried;
    std::erase_if(tracklets, [&](const Tracklet& tracklet) {
      return !tracklet.person.pose || !wanted(tracklet.person);
    });
    tracklets = carry(view, std::move(tracklets));
  }
  for (Tracklet& tracklet : tracklets) {
    frame.people.push_back(tracklet.person);
    const bool will_flow = thrifty(options_) && tracklet.person.pose;
    if (will_flow && tracklet.patch.pixels.empty())
      tracklet.patch = Patch(view, Patch::around(tracklet.person.box));
  }
  linker_.remember(std::move(tracklets), search.step, change.now_from_before);

  transform(frame, view.picture_from_view);
  frame.set_size(view.picture.width, view.picture.height);
  return frame;
}

bool PoseFinder::needs_network(const Tracklet& tracklet) const {
  return tracklet.lost || tracklet.drift >= options_.pose_tolerance;
}

void PoseFinder::estimate_poses(const View& view, std::vector<Tracklet>& tracklets,
                                const std::function<bool(const Tracklet&)>& chosen) const {
  if (!estimator_) return;
  std::vector<PoseRequest> large, small;
  std::vector<Tracklet*> posed;
  for (Tracklet& tracklet : tracklets) {
    if (!chosen(tracklet)) continue;
    const Box& box = tracklet.person.box;
    const bool light = light_estimator_ && std::max(box.width, box.height) <= large_size;
    (light ? small : large).push_back({&tracklet.person, tracklet.turns});
    posed.push_back(&tracklet);
  }
  Jobs jobs;
  estimator_->add_jobs(jobs, view, std::move(large));
  if (light_estimator_) light_estimator_->add_jobs(jobs, view, std::move(small));
  run_on_workers(jobs);

  for (Tracklet* tracklet : posed) {
    Person& person = tracklet->person;
    if (tracklet->expected_pose) tracklet->sides.repair(*person.pose, *tracklet->expected_pose, person.box);
    tracklet->turns = turns_of(*person.pose, tracklet->turns);
    tracklet->drift = 0;
    tracklet->lost = false;
  }
}

// A pose network finds an upright skeleton even in someone upside down, so the verifier is heard first.
int PoseFinder::choose_turns(const View& view, const Person& person, const Tracklet* old) const {
  const int before = old ? old->turns : 0;
  const std::vector<int> plausible = detector_ ? detector_->turns_of(person.box) : std::vector<int>();
  if (plausible.size() == 1) return plausible[0];
  const bool settled = old && old->person.pose && mean_confidence(*old->person.pose) > 0.4F &&
                       std::ranges::count(plausible, before) > 0;
  const bool worth_trying =
      estimator_ && person.score >= sure_score && std::max(person.box.width, person.box.height) > 48;
  if (plausible.empty() || settled || !worth_trying) return before;

  std::vector<Person> trials(plausible.size(), person);
  Jobs jobs;
  for (size_t i = 0; i < trials.size(); ++i)
    (light_estimator_ ? light_estimator_ : estimator_)->add_jobs(jobs, view, {{&trials[i], plausible[i]}});
  run_on_workers(jobs);
  const auto surest =
      std::ranges::max_element(trials, {}, [](const Person& trial) { return mean_confidence(*trial.pose); });
  return plausible[surest - trials.begin()];
}

std::vector<Tracklet> PoseFinder::adopt(const View& view, std::vector<Person> found,
                                        const std::vector<Tracklet>& expected) {
  if (std::ssize(found) > options_.max_detections) found.resize(options_.max_detections);
  linker_.link(found, expected);

  std::vector<Tracklet> tracklets;
  // A tracker wants a second opinion before it gives ids. At the start of a shot, it should not have to wait.
  must_detect_ = expected.empty() && !found.empty() && found.front().score >= sure_score;
  for (Person& person : found) {
    Tracklet& tracklet = tracklets.emplace_back(Tracklet{.person = std::move(person), .lost = true});
    const auto old = std::ranges::find(expected, tracklet_number(tracklet), tracklet_number);
    tracklet.turns = choose_turns(view, tracklet.person, old == expected.end() ? nullptr : &*old);
    if (old == expected.end() || old->turns != tracklet.turns) continue;
    tracklet.sides = old->sides;
    tracklet.expected_pose = old->expected_pose;
    if (!thrifty(options_) || needs_network(*old) ||
        iou(Patch::around(old->person.box), Patch::around(tracklet.person.box)) < same_crop_iou) {
      continue;
    }
    tracklet.person.pose = old->person.pose;
    tracklet.person.heatmaps = old->person.heatmaps;
    tracklet.person.frame_from_heatmap = old->person.frame_from_heatmap;
    tracklet.drift = old->drift;
    tracklet.lost = false;
  }
  estimate_poses(view, tracklets, [&](const Tracklet& tracklet) {
    return tracklet.lost && (!thrifty(options_) || tracklet.person.score >= options_.pose_threshold);
  });
  return tracklets;
}

std::vector<Tracklet> PoseFinder::carry(const View& view, std::vector<Tracklet> expected) {
  std::vector<Tracklet> tracklets = expected;
  estimate_poses(view, tracklets, [&](const Tracklet& tracklet) { return needs_network(tracklet); });

  // Where the flow lost someone, the new pose carries the box, unless it has lost them too.
  std::vector<Tracklet> kept;
  for (size_t i = 0; i < tracklets.size(); ++i) {
    if (Box& box = tracklets[i].person.box; expected[i].lost) {
      const std::optional<Point> shift = body_shift(*expected[i].person.pose, *tracklets[i].person.pose);
      if (!shift || length(*shift) > 0.15F * std::max(box.width, box.height)) continue;
      box = Affine::translation(*shift)(box);
    }
    kept.push_back(std::move(tracklets[i]));
  }
  return kept;
}

}  // namespace followspot
