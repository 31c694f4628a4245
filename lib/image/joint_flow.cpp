#include "image/joint_flow.hpp"

#include <opencv2/video/tracking.hpp>

#include "core/statistics.hpp"
#include "image/sampler.hpp"

namespace followspot {
namespace {

constexpr int width = 60, height = 80, window = 10;
// Flow is noisy at a limb, so only this share of its movement against the body is believed.
constexpr float trust_in_limbs = 0.6F;
constexpr Box pixel_centres{-0.5F, -0.5F, width, height};

cv::Mat image_of(const Patch& patch) {
  return {height, width, CV_8U, const_cast<uint8_t*>(patch.pixels.data())};
}

}  // namespace

Box Patch::around(const Box& person) { return pose_crop(person, float(width) / height); }

Patch::Patch(const View& view, const Box& region) : region(region), pixels(size_t{width} * height) {
  std::array<float, size_t{width} * height> brightness;
  sample_brightness(view, region, width, height, brightness);
  cv::Mat(height, width, CV_32F, brightness.data()).convertTo(image_of(*this), CV_8U);
}

std::optional<Point> body_shift(const Pose& before, const Pose& now) {
  std::vector<float> across, down;
  for (int i = 0; i < coco_joint_count; ++i) {
    if (!now[i].visible() || !before[i].visible()) continue;
    across.push_back(now[i].x - before[i].x);
    down.push_back(now[i].y - before[i].y);
  }
  return across.size() < 4 ? std::nullopt : std::optional(Point{typical(across), typical(down)});
}

std::optional<FlowedPose> flow_joints(const Pose& pose, const Patch& before, const Patch& now,
                                      const JointLayout& layout) {
  // The face's joints are too close together to be followed apart, so they go with the nose.
  const auto leader = [](int index) { return index < joint::left_shoulder ? 0 : index - joint::right_ear; };
  const Pose start = transformed(pose, Affine::between(before.region, pixel_centres));
  std::vector<cv::Point2f> from(leader(coco_joint_count - 1) + 1), to;
  for (int i = coco_joint_count - 1; i >= 0; --i) from[leader(i)] = {start[i].x, start[i].y};

  std::vector<uint8_t> found;
  std::vector<float> mismatch;  // in grey levels
  const cv::TermCriteria enough(cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 6, 0.05);
  cv::calcOpticalFlowPyrLK(image_of(before), image_of(now), from, to, found, mismatch, {window, window}, 1,
                           enough);

  Pose end = start;
  for (int i = 0; i < coco_joint_count; ++i) {
    const cv::Point2f step = to[leader(i)] - from[leader(i)];
    end[i] =
        found[leader(i)] ? Joint{start[i].x + step.x, start[i].y + step.y, start[i].confidence} : Joint{};
  }
  const std::optional<Point> body = body_shift(start, end);
  if (!body || length(*body) > 0.15F * height) return std::nullopt;

  constexpr float pixels_per_grey_level = 0.1F;
  float doubt = 0, weight = 0;
  for (int i = 0; i < coco_joint_count; ++i) {
    const Point with_body = start[i].point() + *body;
    const bool followed = end[i].visible() && length(end[i].point() - with_body) < window;
    if (start[i].visible() && (i == joint::nose || leader(i) > 0)) {
      doubt +=
          followed ? length(end[i].point() - with_body) + pixels_per_grey_level * mismatch[leader(i)] : 1;
      ++weight;
    }
    const Point place = followed ? with_body + (end[i].point() - with_body) * trust_in_limbs : with_body;
    end[i] = {place.x, place.y, start[i].confidence};
  }
  for (int i = coco_joint_count; i < layout.size(); ++i) {
    const Point place = start[i].point() + end[layout.anchor(i)].point() - start[layout.anchor(i)].point();
    end[i] = {place.x, place.y, start[i].confidence};
  }
  return FlowedPose{transformed(end, Affine::between(pixel_centres, now.region)),
                    doubt / std::max(weight, 1.F) / height};
}

}  // namespace followspot
