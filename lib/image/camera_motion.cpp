#include "image/camera_motion.hpp"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/box.hpp"

namespace followspot {

std::optional<Affine> fit_motion(const cv::Mat& before, const cv::Mat& now, cv::Point2f guess,
                                 std::span<const Box> people) {
  constexpr int grid_step = 16, flow_window = 11;
  std::vector<cv::Point2f> from, to;
  for (int y = grid_step / 2; y < before.rows - 4; y += grid_step) {
    for (int x = grid_step / 2; x < before.cols - 4; x += grid_step) {
      const Box patch = Box::around({float(x), float(y)}, flow_window, flow_window);
      if (std::ranges::any_of(people, [&](const Box& person) { return coverage(patch, person) > 0.2F; }))
        continue;
      to.push_back(from.emplace_back(x, y) + guess);
    }
  }
  constexpr int least_points = 8;
  if (from.size() < least_points) return std::nullopt;

  std::vector<uint8_t> found, agreeing;
  const cv::TermCriteria enough(cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 8, 0.02);
  cv::calcOpticalFlowPyrLK(before, now, from, to, found, cv::noArray(), {flow_window, flow_window}, 1, enough,
                           cv::OPTFLOW_USE_INITIAL_FLOW, 1e-3);
  for (auto* points : {&from, &to})
    std::erase_if(*points, [&](const cv::Point2f& point) { return !found[&point - points->data()]; });
  if (from.size() < least_points) return std::nullopt;

  const cv::Mat_<float> m = cv::estimateAffinePartial2D(from, to, agreeing, cv::RANSAC, 0.6, 100, 0.99, 2);
  if (m.empty() || cv::countNonZero(agreeing) < std::max<int>(least_points, from.size() / 3))
    return std::nullopt;
  const Affine motion{m(0, 0), m(0, 1), m(0, 2), m(1, 0), m(1, 1), m(1, 2)};
  return std::abs(std::log(motion.determinant())) < 0.5F ? std::optional(motion) : std::nullopt;
}

std::vector<Point> find_changes(const cv::Mat& before, const cv::Mat& now, const Affine& now_from_before) {
  constexpr int block = 6, least_change = 20;  // in pixels, and grey levels
  const auto& [xx, xy, x0, yx, yy, y0] = now_from_before;
  cv::Mat expected = now.clone(), change, blocks;  // what has just come into view is no change
  cv::warpAffine(before, expected, cv::Matx23f(xx, xy, x0, yx, yy, y0), now.size(), cv::INTER_LINEAR,
                 cv::BORDER_TRANSPARENT);
  cv::absdiff(expected, now, change);
  cv::resize(change > least_change, blocks, {}, 1.0 / block, 1.0 / block, cv::INTER_AREA);
  std::vector<cv::Point> changed;
  cv::findNonZero(blocks, changed);
  std::vector<Point> middles(changed.size());
  std::ranges::transform(changed, middles.begin(),
                         [](cv::Point at) { return Point{float(at.x) + 0.5F, float(at.y) + 0.5F} * block; });
  return middles;
}

}  // namespace followspot
