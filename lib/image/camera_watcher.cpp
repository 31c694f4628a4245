#include "image/camera_watcher.hpp"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "image/sampler.hpp"

namespace followspot {
namespace {

constexpr float thumbnail_area = 192 * 108;
constexpr int coarseness = 3;  // the picture that is searched for a pan is this much smaller again
constexpr int grid_step = 16, flow_window = 11;

struct Match {
  float likeness = 0;  // a correlation
  cv::Point2f shift;
};

// Looks for the middle of one picture anywhere in the other, both ways.
Match search(const cv::Mat& before, const cv::Mat& now) {
  const auto find = [](const cv::Mat& from, const cv::Mat& in) {
    const cv::Rect middle(from.cols * 3 / 10, from.rows / 5, from.cols * 4 / 10, from.rows * 3 / 5);
    cv::Mat scores;
    cv::matchTemplate(in, from(middle), scores, cv::TM_CCORR_NORMED);
    double best = 0;
    cv::Point at;
    cv::minMaxLoc(scores, nullptr, &best, nullptr, &at);
    return Match{float(best), cv::Point2f(at - middle.tl()) * coarseness};
  };
  const Match forward = find(before, now), backward = find(now, before);
  return forward.likeness >= backward.likeness ? forward : Match{backward.likeness, -backward.shift};
}

// The similarity that most of the background agrees on, by sparse optical flow.
std::optional<Affine> fit_motion(const cv::Mat& before, const cv::Mat& now, cv::Point2f guess,
                                 std::span<const Box> people) {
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

// The middles of the blocks in which anything has changed.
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

}  // namespace

struct CameraWatcher::Thumbnail {
  bool blank = false;
  cv::Mat fine;    // at a fixed brightness and contrast, so that a flash changes little
  cv::Mat detail;  // coarser, and without the broad shading that unrelated pictures share

  explicit Thumbnail(const View& view) {
    const Box bounds = view.bounds();
    const float scale = std::sqrt(thumbnail_area / bounds.area());
    const auto side = [&](float size) {
      return coarseness * std::clamp(int(size * scale / coarseness), 8, 256);
    };
    cv::Mat_<float> brightness(side(view.height), side(view.width));
    sample_brightness(view, bounds, brightness.cols, brightness.rows, {brightness[0], brightness.total()});

    cv::Scalar mean, deviation;
    cv::meanStdDev(brightness, mean, deviation);
    blank = deviation[0] < 2 || mean[0] > 235;
    const double gain = 48 / std::max(deviation[0], 1.0);
    brightness.convertTo(fine, CV_8U, gain, 128 - gain * mean[0]);

    cv::Mat coarse, shading;
    cv::resize(brightness, coarse, brightness.size() / coarseness, 0, 0, cv::INTER_AREA);
    cv::blur(coarse, shading, {7, 7});
    // The root keeps one bright caption, which outlasts a cut, from outweighing the picture.
    detail = coarse - shading;
    for (float& value : cv::Mat_<float>(detail)) value = std::copysign(std::sqrt(std::abs(value)), value);
  }
};

CameraWatcher::CameraWatcher() { cv::setNumThreads(0); }  // its threads would fight the workers for the cores
CameraWatcher::~CameraWatcher() = default;

CameraChange CameraWatcher::watch(const View& view, std::span<const Box> people) {
  auto thumbnail = std::make_unique<Thumbnail>(view);
  // A white-out or black frame says nothing: the picture after it is compared with the one before.
  if (thumbnail->blank) return {};
  const std::unique_ptr<Thumbnail> before = std::exchange(last_, std::move(thumbnail));
  if (!before) return {};
  const Thumbnail& now = *last_;
  if (before->fine.size() != now.fine.size()) return {.cut = true};

  Match match{
      float(before->detail.dot(now.detail) / (cv::norm(before->detail) * cv::norm(now.detail) + 1e-6))};
  if (match.likeness < 0.6F)
    match = std::max(match, search(before->detail, now.detail),
                     [](const Match& a, const Match& b) { return a.likeness < b.likeness; });

  const Box thumbnail_bounds{-0.5F, -0.5F, float(now.fine.cols), float(now.fine.rows)};
  const Affine thumbnail_from_view = Affine::between(view.bounds(), thumbnail_bounds);
  std::vector<Box> covered(people.size());
  std::ranges::transform(people, covered.begin(), thumbnail_from_view);
  const std::optional<Affine> motion = fit_motion(before->fine, now.fine, match.shift, covered);

  // In a shot that is all motion the likeness is low throughout. At a cut it falls at once.
  const bool cut = match.likeness < (motion ? 0.35F : 0.5F) && match.likeness < 0.65F * usual_likeness_;
  usual_likeness_ = std::lerp(usual_likeness_, match.likeness, 0.5F);
  if (cut) return {.cut = true};

  const Affine moved = motion.value_or(Affine::translation({match.shift.x, match.shift.y}));
  // A fixed camera's noise would make everyone tremble.
  const Point corner{thumbnail_bounds.width, thumbnail_bounds.height};
  const bool still = length(moved(Point{})) + length(moved(corner) - corner) < 0.12F;
  const Affine view_from_thumbnail = thumbnail_from_view.inverse();
  CameraChange change{.now_from_before = still ? Affine{} : view_from_thumbnail * moved * thumbnail_from_view,
                      .moving = find_changes(before->fine, now.fine, moved)};
  for (Point& point : change.moving) point = view_from_thumbnail(point);
  return change;
}

}  // namespace followspot
