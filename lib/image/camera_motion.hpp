#pragma once

#include <opencv2/core.hpp>
#include <optional>
#include <span>
#include <vector>

#include "followspot/geometry.hpp"

// These compare two grey pictures of one size, and work in their pixels.
namespace followspot {

// The shift, turn and zoom that most of the background agrees on, by sparse optical flow from a `guess` at
// the shift. Nothing if too little of it agrees.
std::optional<Affine> fit_motion(const cv::Mat& before, const cv::Mat& now, cv::Point2f guess,
                                 std::span<const Box> people);

// The middles of the blocks that have changed in ways that the camera's motion does not explain.
std::vector<Point> find_changes(const cv::Mat& before, const cv::Mat& now, const Affine& now_from_before);

}  // namespace followspot
