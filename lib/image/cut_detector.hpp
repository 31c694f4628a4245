#pragma once

#include <cmath>

namespace followspot {

// Finds hard cuts from how alike each picture is to the last. In a shot that is all motion the likeness is
// low throughout, but at a cut it falls at once.
class CutDetector {
 public:
  // Where the background agrees on a motion of the camera, it takes a lower likeness to make a cut.
  bool is_cut(float likeness, bool has_camera_motion) {
    const bool cut = likeness < (has_camera_motion ? 0.35F : 0.5F) && likeness < 0.65F * usual_likeness_;
    usual_likeness_ = std::lerp(usual_likeness_, likeness, 0.5F);
    return cut;
  }

 private:
  float usual_likeness_ = 1;
};

}  // namespace followspot
