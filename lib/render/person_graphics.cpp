#include "render/person_graphics.hpp"

#include <numbers>
#include <span>
#include <utility>

namespace followspot {
namespace {

using namespace joint;

constexpr std::array<std::pair<int, int>, 12> limbs{{{left_shoulder, right_shoulder},
                                                     {left_hip, right_hip},
                                                     {left_shoulder, left_hip},
                                                     {right_shoulder, right_hip},
                                                     {left_shoulder, left_elbow},
                                                     {left_elbow, left_wrist},
                                                     {right_shoulder, right_elbow},
                                                     {right_elbow, right_wrist},
                                                     {left_hip, left_knee},
                                                     {left_knee, left_ankle},
                                                     {right_hip, right_knee},
                                                     {right_knee, right_ankle}}};

constexpr float faintest = 0.02F;
// A joint fades in over this range of confidence. Below it, its position means nothing.
constexpr float doubtful = visible_confidence - 0.12F, certain = visible_confidence + 0.08F;
constexpr double footprint_interval = 0.05;

void add(Figure& figure, const Stroke& stroke) {
  if (stroke.opacity > faintest) figure.strokes.push_back(stroke);
}

// On thin lines, joints would be mere clutter.
float joint_prominence(const Pen& pen) { return smoothstep(1.2F, 2, pen.radius); }

}  // namespace

void PersonGraphics::observe(const Person& person, const JointLayout& layout, double now, Step step) {
  const bool first = !std::exchange(seen_, true);
  const Step placing = first ? Step{} : step;
  const Point moved = person.box.centre() - std::exchange(box_, person.box).centre();
  placing.follow(sides_, {box_.width, box_.height}, 0.06F * size());
  placing.follow(centre_, box_.centre(), 0.02F * size());
  placing.follow(feet_, box_.feet(), 0.12F * size());
  if (trail_.empty() || now - trail_.back().time >= footprint_interval) trail_.push_back({feet_, now});

  has_pose_ = person.pose && mean_confidence(*person.pose) > 0;
  layout_ = layout;
  joints_.resize(layout.size());
  observe_joints(person.pose, moved, step);
  observe_head(head_.opacity > faintest ? step : Step{});
  const Point top{box_.centre().x, box_.y}, head = nearest_in(box_, head_.point);
  const Point over_head{head.x, std::min(top.y, head.y - head_radius_)};
  placing.follow(crown_, top + (over_head - top) * head_.opacity, 0.025F * size());
}

void PersonGraphics::observe_joints(const std::optional<Pose>& pose, Point moved, Step step) {
  for (int i = 0; i < layout_.size(); ++i) {
    Mark& mark = joints_[i];
    const float opacity = pose ? smoothstep(doubtful, certain, (*pose)[i].confidence) : 0;
    mark.point = opacity > 0 ? (*pose)[i].point() : mark.point + moved;
    step.ease(mark.opacity, opacity, opacity > mark.opacity ? 0.06F : 0.12F);
  }
}

// The five points of the face become one ring, which leaves the face itself clear.
void PersonGraphics::observe_head(Step step) {
  Point sum;
  float weights = 0, spread = 0;
  head_.opacity = 0;
  for (int i = nose; i <= right_ear; ++i) {
    const float weight = joints_[i].opacity * (i >= left_ear ? 3.F : 1.F);  // the ears are nearest its middle
    sum = sum + joints_[i].point * weight;
    weights += weight;
    head_.opacity = std::max(head_.opacity, joints_[i].opacity);
  }
  if (head_.opacity <= faintest) return;
  head_.point = sum * (1 / weights);
  for (int i = nose; i <= right_ear; ++i) {
    spread = std::max(spread, joints_[i].opacity * length(joints_[i].point - head_.point));
  }
  const Mark neck = between(left_shoulder, right_shoulder), waist = between(left_hip, right_hip);
  const float torso = std::min(neck.opacity, waist.opacity) * length(neck.point - waist.point);
  const float radius = std::max({1.25F * spread, 0.225F * torso, 0.055F * size()});
  step.ease(head_radius_, std::min(radius, 0.45F * size()), 0.3F);
}

PersonGraphics::Mark PersonGraphics::between(int first, int second) const {
  const Mark &a = joints_[first], &b = joints_[second];
  return {(a.point + b.point) * 0.5F, std::min(a.opacity, b.opacity)};
}

void PersonGraphics::age_trail(const Affine& now_from_before, double since) {
  while (!trail_.empty() && trail_.front().time < since) trail_.pop_front();
  if (now_from_before == Affine{}) return;
  const Box limits = grown({}, max_coordinate);
  for (Footprint& footprint : trail_) footprint.point = nearest_in(limits, now_from_before(footprint.point));
}

Figure PersonGraphics::skeleton(const Pen& pen) const {
  Figure figure = pen.figure();
  for (const auto& [a, b] : limbs) {
    add(figure, {joints_[a].point, joints_[b].point, pen.radius, between(a, b).opacity});
  }
  if (const float prominence = joint_prominence(pen); prominence > 0) {
    for (const auto& [point, opacity] : body_joints()) {
      add(figure, {point, point, pen.radius * (1 + 0.8F * prominence), opacity});
    }
  }

  add_extra_joints(figure, pen);

  const float thin = std::max(0.7F * pen.radius, std::min(pen.radius, 1.F));
  add(figure, {head_.point, head_.point, thin, head_.opacity, 0, head_radius_});
  const Mark neck = between(left_shoulder, right_shoulder);
  if (const float reach = length(neck.point - head_.point); reach > head_radius_ + thin) {
    const Point chin =
        head_.point + (neck.point - head_.point) * ((head_radius_ + pen.radius - thin) / reach);
    add(figure, {neck.point, chin, pen.radius, std::min(neck.opacity, head_.opacity)});
  }
  return figure;
}

// Fingers, toes and the points of a face lie close together, so they get a fine pen.
void PersonGraphics::add_extra_joints(Figure& figure, const Pen& pen) const {
  const float fine = std::max(0.35F * pen.radius, std::min(pen.radius, 1.F));
  for (const auto& [a, b] : layout_.extra_limbs())
    add(figure, {joints_[a].point, joints_[b].point, fine, between(a, b).opacity});
  for (const auto& [point, opacity] : std::span(joints_).subspan(coco_joint_count))
    add(figure, {point, point, fine, opacity});
}

std::span<const PersonGraphics::Mark> PersonGraphics::body_joints() const {
  return std::span(joints_).first(coco_joint_count).subspan(left_shoulder);
}

Figure PersonGraphics::joints(const Pen& pen) const {
  Figure figure{.colour = white.faded(pen.colour.alpha)};
  for (const auto& [point, opacity] : body_joints()) {
    add(figure, {point, point, 0.95F * pen.radius, opacity * joint_prominence(pen)});
  }
  return figure;
}

// A fine outline with strong corners.
Figure PersonGraphics::box(const Pen& pen) const {
  Figure figure = pen.figure();
  const std::array<Point, 4> corners{
      {{box_.x, box_.y}, {box_.right(), box_.y}, {box_.right(), box_.bottom()}, {box_.x, box_.bottom()}}};
  const float arm = 0.22F * std::min(box_.width, box_.height);
  const float fine = std::max(0.35F * pen.radius, std::min(pen.radius, 1.F)),
              strong = std::max(fine, 0.8F * pen.radius);
  for (int i = 0; i < 4; ++i) {
    const Point from = corners[i], to = corners[(i + 1) % 4];
    const Point along = (to - from) * (arm / std::max(length(to - from), 1.F));
    add(figure, {from, to, fine, 0.75F});
    add(figure, {from, from + along, strong});
    add(figure, {to - along, to, strong});
  }
  return figure;
}

Figure PersonGraphics::trail(const Pen& pen, double now, double seconds) const {
  Figure figure = pen.figure();
  for (size_t i = 0; i < trail_.size(); ++i) {
    const float fresh = 1 - float((now - trail_[i].time) / seconds);
    const Point next = i + 1 < trail_.size() ? trail_[i + 1].point : feet_;
    add(figure, {trail_[i].point, next, std::max(1.F, pen.radius * fresh), smoothstep(0, 0.7F, fresh)});
  }
  return figure;
}

Figure PersonGraphics::halo(const Pen& pen) const {
  constexpr int sides = 48;
  const auto at = [&, radius = 0.3F * size()](int side) {
    const float angle = 2 * std::numbers::pi_v<float> * float(side) / sides;
    return calm_box().feet() + Point{std::cos(angle), 0.26F * std::sin(angle) - 0.08F} * radius;
  };
  Figure figure = pen.figure();
  for (int i = 0; i < sides; ++i) {
    // Its far side fades out, as if it passed behind the legs.
    const float nearness = (at(i).y + at(i + 1).y) / 2 - at(3 * sides / 4).y;
    add(figure, {at(i), at(i + 1), pen.radius, smoothstep(0, 0.05F * size() + 1, nearness)});
  }
  return figure;
}

}  // namespace followspot
