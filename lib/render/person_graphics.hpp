#pragma once

#include <deque>

#include "core/frame.hpp"
#include "render/drawing.hpp"
#include "render/easing.hpp"

namespace followspot {

// How one person's lines are drawn.
struct Pen {
  Colour colour;
  float radius = 1;

  // A figure whose dark rim keeps it visible on a light background.
  Figure figure() const { return {{}, colour, 0.7F + 0.22F * radius, black.faded(0.6F * colour.alpha)}; }
};

// One person's skeleton, box and trail, smoothed over the last pictures so that they do not jitter.
class PersonGraphics {
 public:
  // `person` is in the view's coordinates, and `now` in seconds.
  void observe(const Person& person, const JointLayout& layout, double now, Step step);
  // Keeps the trail on the ground while the camera moves, and drops what is older than `since`.
  void age_trail(const Affine& now_from_before, double since);

  // The box without its trembling, and its longer side.
  Box calm_box() const { return Box::around(centre_, sides_.x, sides_.y); }
  float size() const { return std::max(sides_.x, sides_.y); }
  // The top of the person, over the head.
  Point crown() const { return crown_; }
  float head_radius() const { return has_pose_ ? head_radius_ : 0; }
  bool has_pose() const { return has_pose_; }

  Figure skeleton(const Pen& pen) const;
  // Bright centres for the skeleton's joints.
  Figure joints(const Pen& pen) const;
  Figure box(const Pen& pen) const;
  Figure trail(const Pen& pen, double now, double seconds) const;
  // A ring on the ground around the feet.
  Figure halo(const Pen& pen) const;

 private:
  struct Mark {
    Point point;
    float opacity = 0;
  };
  struct Footprint {
    Point point;
    double time;
  };

  void observe_joints(const std::optional<Pose>& pose, Point moved, Step step);
  void observe_head(Step step);
  void add_extra_joints(Figure& figure, const Pen& pen) const;
  // COCO's joints from the shoulders down.
  std::span<const Mark> body_joints() const;
  Mark between(int first, int second) const;

  bool seen_ = false, has_pose_ = false;
  Box box_;
  Point centre_, sides_, crown_, feet_;
  JointLayout layout_;
  std::vector<Mark> joints_;  // one for each of the layout's
  Mark head_;
  float head_radius_ = 0;
  std::deque<Footprint> trail_;  // oldest first
};

}  // namespace followspot
