#pragma once

#include <memory>
#include <span>
#include <vector>

#include "image/picture.hpp"

namespace followspot {

struct CameraChange {
  bool cut = false;
  Affine now_from_before;
  std::vector<Point>
      moving;  // where the picture has changed in ways that the camera's motion does not explain
};

// Compares each picture with the last, on a thumbnail, for the camera's motion and for cuts.
class CameraWatcher {
 public:
  CameraWatcher();
  ~CameraWatcher();

  // `people` are where they were in the last picture: their motion is not the camera's.
  CameraChange watch(const View& view, std::span<const Box> people);

 private:
  struct Thumbnail;

  std::unique_ptr<Thumbnail> last_;
  float usual_likeness_ = 1;
};

}  // namespace followspot
