#pragma once

#include "followspot/geometry.hpp"

// Predicts where moving things will be. Velocities are in pixels a second.
namespace followspot {

// A box on a straight course.
struct Motion {
  Box box;
  Point velocity;

  // People do not keep their course for long, so the velocity dies away over `persistence` seconds.
  Box after(double seconds, double persistence) const {
    return Affine::translation(velocity * float(-persistence * std::expm1(-seconds / persistence)))(box);
  }
};

// An exponential moving average of a velocity, for something of which no history is kept.
class RunningVelocity {
 public:
  // Takes in a `shift` that took `seconds`. Earlier ones fade over `memory` seconds.
  void add(Point shift, double seconds, double memory) {
    velocity_ = velocity_ + (shift * float(1 / seconds) - velocity_) * float(-std::expm1(-seconds / memory));
  }

  // The shift that is expected in the next `seconds`, of which no more than `horizon` can be foreseen.
  Point shift(double seconds, double horizon) const { return velocity_ * float(std::min(seconds, horizon)); }

 private:
  Point velocity_;
};

}  // namespace followspot
