#pragma once

#include "core/box.hpp"
#include "followspot/frame.hpp"

namespace followspot {

// A part of the picture that is to be hidden: a box with round corners, in the coordinates of the view.
struct Cover {
  Box box;
  float radius = 0;  // of the corners

  Cover moved(Point by) const { return {Affine::translation(by)(box), radius}; }
  Cover widened(float margin) const { return {grown(box, margin), radius + margin}; }
};

// Holds both, and all that lies between them.
inline Cover hull(const Cover& a, const Cover& b) {
  return {hull(a.box, b.box), std::min(a.radius, b.radius)};
}

enum class BodyPart { faces, bodies };

// The less is known of where the head is, the more this covers.
Cover cover_of(const Detection& person, BodyPart part);

// Whether a box without joints is just a second one on `person`, who has them.
bool is_second_box(const Detection& box, const Detection& person);

}  // namespace followspot
