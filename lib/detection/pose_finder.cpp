#include "detection/pose_finder.hpp"

#include <utility>

namespace followspot {
namespace {

constexpr float sure_score = 0.55F;
constexpr float same_crop_iou = 0.82F;  // above it, a pose from one crop holds for the other

}  // namespace

PoseFinder::PoseFinder(const FinderOptions& options) {
  const Zone checked(options);  // a bad polygon is refused now, not at the first picture
  const Catalogue catalogue(options.model_dir);
  const Device device = Device::parse(options.device);
  if (options.detector != "none")
    detector_.emplace(catalogue.find(Role::detector, options.detector), device, options.detector_size);
  const bool has_joints = detector_ && detector_->finds_joints();
  if (options.pose.empty() ? !has_joints : options.pose != "none")
    estimator_.emplace(catalogue.find(Role::pose, options.pose), device);
}

std::string PoseFinder::describe() const {
  return std::format("detector {}, pose {}", detector_ ? detector_->manifest().name : "none",
                     estimator_ ? estimator_->manifest().name : "none");
}

void PoseFinder::restart() {
  camera_.emplace();
  since_detection_.reset();
  forget_people();
}

void PoseFinder::forget_people() {
  chains_.clear();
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
  search.detecting.emplace(
      [this, &search] { search.found = detector_->detect(search.view, search.options.detection_threshold); });
}

Frame PoseFinder::finish(Search& search) {
  options_ = search.options;
  const View& view = search.view;
  if (std::exchange(bounds_, view.bounds()) != view.bounds()) forget_people();
  const CameraChange change = camera_->watch(view, chains_.boxes());
  if (change.cut) forget_people();
  if (must_detect_) start_detector(search);
  Frame frame{
      .cut = change.cut, .now_from_before = change.now_from_before, .exhaustive = !options_.shortcuts};

  const Zone zone(options_);
  const Affine upright_from_view = search.upright_from_picture * view.picture_from_view;
  const auto wanted = [&](const Person& person) {
    return coverage(person.box, view.bounds()) > 0 &&
           zone.admits(upright_from_view(person.box), upright_from_view(view.bounds()));
  };
  std::vector<Link> links = chains_.follow(view, search.step, change.now_from_before);
  if (search.detecting || !detector_) {
    if (search.detecting) search.detecting->finish();
    std::erase_if(search.found, std::not_fn(wanted));
    links = adopt(view, std::move(search.found), links);
  } else {
    frame.state = FrameState::carried;
    std::erase_if(links, [&](const Link& link) { return !link.person.pose || !wanted(link.person); });
    links = carry(view, std::move(links));
  }
  for (Link& link : links) {
    frame.people.push_back(link.person);
    const bool will_flow = thrifty(options_) && link.person.pose;
    if (will_flow && link.patch.pixels.empty()) link.patch = Patch(view, Patch::around(link.person.box));
  }
  chains_.remember(std::move(links), search.step, change.now_from_before);

  transform(frame, view.picture_from_view);
  frame.set_size(view.picture.width, view.picture.height);
  return frame;
}

bool PoseFinder::needs_network(const Link& link) const {
  return link.lost || link.strain >= options_.pose_tolerance;
}

void PoseFinder::estimate_poses(const View& view, std::vector<Link>& links,
                                const std::function<bool(const Link&)>& chosen) const {
  std::vector<Person*> people;
  for (Link& link : links) {
    if (!chosen(link)) continue;
    people.push_back(&link.person);
    link.strain = 0;
    link.lost = false;
  }
  Jobs jobs;
  if (estimator_) estimator_->add_jobs(jobs, view, std::move(people));
  run_on_workers(jobs);
}

std::vector<Link> PoseFinder::adopt(const View& view, std::vector<Person> found,
                                    const std::vector<Link>& expected) {
  if (std::ssize(found) > options_.max_detections) found.resize(options_.max_detections);
  chains_.link(found, expected);

  std::vector<Link> links;
  // A tracker wants a second opinion before it gives ids. At the start of a shot, it should not have to wait.
  must_detect_ = expected.empty() && !found.empty() && found.front().score >= sure_score;
  for (Person& person : found) {
    Link& link = links.emplace_back(Link{.person = std::move(person), .lost = true});
    const auto old = std::ranges::find(expected, chain_of(link), chain_of);
    if (!thrifty(options_) || old == expected.end() || needs_network(*old) ||
        iou(Patch::around(old->person.box), Patch::around(link.person.box)) < same_crop_iou) {
      continue;
    }
    link.person.pose = old->person.pose;
    link.person.heatmaps = old->person.heatmaps;
    link.person.frame_from_heatmap = old->person.frame_from_heatmap;
    link.strain = old->strain;
    link.lost = false;
  }
  estimate_poses(view, links, [&](const Link& link) {
    return link.lost && (!thrifty(options_) || link.person.score >= options_.pose_threshold);
  });
  return links;
}

std::vector<Link> PoseFinder::carry(const View& view, std::vector<Link> expected) {
  std::vector<Link> links = expected;
  estimate_poses(view, links, [&](const Link& link) { return needs_network(link); });

  // Where the flow lost someone, the new pose carries the box, unless it has lost them too.
  std::vector<Link> kept;
  for (size_t i = 0; i < links.size(); ++i) {
    if (Box& box = links[i].person.box; expected[i].lost) {
      const std::optional<Point> shift = body_shift(*expected[i].person.pose, *links[i].person.pose);
      if (!shift || length(*shift) > 0.15F * std::max(box.width, box.height)) continue;
      box = Affine::translation(*shift)(box);
    }
    kept.push_back(std::move(links[i]));
  }
  return kept;
}

}  // namespace followspot
