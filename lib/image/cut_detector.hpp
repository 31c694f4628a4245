#pragma once

#include <deque>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "image/thumbnail.hpp"

namespace followspot {

// Finds where a new shot begins: at a hard cut, or on one picture of a dissolve, a fade or a wipe. That is
// the first in which the new shot has clearly taken over.
class CutDetector {
 public:
  // How a picture relates to the one before it.
  struct Step {
    double seconds;
    float likeness;
    Affine now_from_before;  // in the pixels of `Thumbnail::fine`
  };

  explicit CutDetector(const Thumbnail& first) : shot_{{first.texture, first.glaring}} {}

  // The thumbnails must all be of one size.
  bool is_cut(const Thumbnail& now, const Step& step);

 private:
  struct Past {
    cv::Mat texture;
    bool glaring;
    double age = 0;  // in seconds
    Affine now_from_then;

    // Its texture, moved to where the camera pointed for the other picture.
    cv::Mat aligned_to(const Past& other, int interpolation = cv::INTER_LINEAR) const;
  };

  bool is_hard_cut(float overall_likeness);
  // The seconds since a gradual transition began, if one ends about now.
  std::optional<double> transition_length() const;
  bool may_be_passer_by(const Past& first, const Past& middle) const;
  size_t halfway_to(size_t first) const;

  std::deque<Past> shot_;  // its last few seconds, newest first
  float usual_likeness_ = 1;
  double transition_left_ = 0;  // for how many seconds the one that was last found may still go on
};

}  // namespace followspot
