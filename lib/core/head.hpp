#pragma once

#include "followspot/frame.hpp"

namespace followspot {

// Where someone's head is, from whichever side it is seen.
struct HeadPlace {
  Point centre;
  float size = 0;        // from the chin to the crown
  float confidence = 0;  // of its surest joint; 0 if it is a guess from the box alone

  Box box() const { return Box::around(centre, size, size); }
};

// The picture must be upright, with square pixels.
HeadPlace head_of(const Detection& person);

}  // namespace followspot
