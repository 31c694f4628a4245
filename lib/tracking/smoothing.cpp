#include "tracking/smoothing.hpp"

namespace followspot {

Pose smooth(const Pose& before, const Pose& measured, const Box& box, Point drift, double seconds,
            float strength) {
  if (strength <= 0) return measured;
  const float size = std::max(box.longer_side(), 1.F);
  const float noise = 0.06F * strength * size;
  const auto least_gain = float(1 - std::exp(-seconds / (0.5 * strength)));
  const auto confidence_gain = float(1 - std::exp(-seconds / (0.1 * strength)));

  // A standing person's box trembles too, which must not pass for walking.
  const float speed = length(drift) / float(seconds) / size;
  drift = drift * std::clamp(speed / 0.15F - 0.5F, 0.F, 1.F);

  Pose result(measured.size());
  for (int i = 0; i < measured.size(); ++i) {
    const Point expected = before[i].point() + drift, error = measured[i].point() - expected;
    const float surprise = std::min(length(error) / noise, 1.F);
    const Point point = expected + error * std::lerp(least_gain, 1.F, surprise * surprise * surprise);
    result[i] = {point.x, point.y, std::lerp(before[i].confidence, measured[i].confidence, confidence_gain)};
  }
  return result;
}

void fade(Pose& pose, double seconds_unseen) {
  const auto kept = float(std::exp(-std::max(0.0, seconds_unseen - blink_seconds) / 0.25));
  for (Joint& joint : pose) joint.confidence *= kept;
}

}  // namespace followspot
