#include "analysis/fall_detector.hpp"

#include <numbers>

namespace followspot {
namespace {

// In seconds.
constexpr double longest_drop = 1.25;  // lying down takes longer
constexpr double time_to_stay_down = 0.7, time_to_stay_up = 0.5;
constexpr double longest_lost = 600;

// In shares of the person's height before the fall.
constexpr float least_drop = 0.5F;        // of the head
constexpr float narrowest_lying = 0.65F;  // someone who walks out under the camera is low too, but not long
constexpr float tallest_lying = 0.6F, shortest_risen = 0.75F;

constexpr float least_lying_aspect = 1.35F;  // width over height

// Of the torso, in degrees from upright.
constexpr float most_upright_tilt = 40, least_lying_tilt = 55;

// Nothing unless both are seen.
std::optional<Point> middle(const Joint& left, const Joint& right) {
  if (!left.visible() || !right.visible()) return std::nullopt;
  return (left.point() + right.point()) * 0.5F;
}

std::optional<float> torso_tilt(const std::optional<Pose>& pose) {
  if (!pose) return std::nullopt;
  const auto shoulders = middle((*pose)[joint::left_shoulder], (*pose)[joint::right_shoulder]);
  const auto hips = middle((*pose)[joint::left_hip], (*pose)[joint::right_hip]);
  if (!shoulders || !hips) return std::nullopt;
  const Point down = *hips - *shoulders;
  return std::atan2(std::abs(down.x), down.y) * 180 / std::numbers::pi_v<float>;
}

}  // namespace

void FallDetector::step(const Path& path, const Detection& person, std::vector<Event>& events) {
  const Sample now{path.now.time, person.box};
  const std::optional<float> tilt = torso_tilt(person.pose);
  const bool is_upright = tilt && *tilt <= most_upright_tilt && now.box.height > now.box.width;

  Body& body = bodies_[path.number];
  while (!body.upright.empty() && now.time - body.upright.front().time > longest_drop)
    body.upright.pop_front();
  if (is_upright) body.upright.push_back(now);
  if (tilt && *tilt >= least_lying_tilt) body.last_tilted = now.time;
  if (const auto lost = lost_.extract(path.id)) {
    body.fall = lost.mapped();
    body.fall->last_down = now.time;
  }
  if (!body.fall) body.fall = find_drop(body, now);
  if (!body.fall) return;

  Fall& fall = *body.fall;
  const bool is_tall = now.box.height >= shortest_risen * fall.upright.height;
  if (fall.reported_as == 0) {
    fall.torso_tilted |= body.last_tilted == now.time;
    const double down_for = now.time - fall.landed;
    if ((is_upright && is_tall) || (!fall.torso_tilted && down_for > longest_drop)) return body.fall.reset();
    if (fall.torso_tilted && down_for >= time_to_stay_down) report(path, fall, events);
  }
  if (!is_upright || !is_tall) {
    fall.last_down = now.time;
  } else if (now.time - fall.last_down >= time_to_stay_up) {
    events.push_back(path.event(Event::Type::rise, fall.reported_as));
    events.back().seconds = fall.last_down - fall.landed;
    body.fall.reset();
  }
}

std::optional<FallDetector::Fall> FallDetector::find_drop(const Body& body, const Sample& now) {
  if (now.box.width < least_lying_aspect * now.box.height) return std::nullopt;
  for (const auto& [time, before] : body.upright) {
    if (now.box.y - before.y >= least_drop * before.height &&
        now.box.height <= tallest_lying * before.height && now.box.width >= narrowest_lying * before.height) {
      return Fall{.upright = before, .landed = now.time, .torso_tilted = body.last_tilted > time};
    }
  }
  return std::nullopt;
}

// Someone who drops and is not seen again has not been seen to get up.
void FallDetector::end(const Path& path, std::vector<Event>& events) {
  std::erase_if(lost_,
                [&](const auto& lost) { return path.now.time - lost.second.last_down > longest_lost; });
  const auto body = bodies_.extract(path.number);
  if (!body || !body.mapped().fall || !body.mapped().fall->torso_tilted) return;
  Fall& fall = lost_[path.id] = *body.mapped().fall;
  if (fall.reported_as == 0) report(path, fall, events);
}

void FallDetector::report(const Path& path, Fall& fall, std::vector<Event>& events) {
  fall.reported_as = path.id;
  events.push_back(path.event(Event::Type::fall, path.id));
}

}  // namespace followspot
