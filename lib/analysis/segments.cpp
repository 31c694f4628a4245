#include "analysis/segments.hpp"

namespace followspot {
namespace {

// A point on the segment's own line counts as outside.
bool is_on_inner_side(const Segment& segment, Point point) {
  const Point along = segment.to - segment.from, offset = point - segment.from;
  return double(along.x) * offset.y < double(along.y) * offset.x;
}

}  // namespace

std::vector<Point> in_pixels(std::span<const Point> fractions, const Box& viewport) {
  std::vector<Point> pixels(fractions.size());
  std::ranges::transform(fractions, pixels.begin(), Affine::between({0, 0, 1, 1}, viewport));
  return pixels;
}

std::vector<Segment> segments_through(std::span<const Point> points) {
  std::vector<Segment> segments;
  for (size_t i = 1; i < points.size(); ++i) {
    if (points[i] != points[i - 1]) segments.push_back({points[i - 1], points[i]});
  }
  return segments;
}

float distance(std::span<const Segment> segments, Point point) {
  float least = INFINITY;
  for (const auto& [from, to] : segments) {
    const Point along = to - from;
    const float share = std::clamp(dot(point - from, along) / dot(along, along), 0.F, 1.F);
    const Point away = point - (from + along * share);
    least = std::min(least, dot(away, away));
  }
  return std::sqrt(least);
}

int net_crossings(std::span<const Segment> segments, const Segment& step) {
  int net = 0;
  for (const Segment& segment : segments) {
    if (is_on_inner_side(step, segment.from) != is_on_inner_side(step, segment.to))
      net += int(is_on_inner_side(segment, step.to)) - int(is_on_inner_side(segment, step.from));
  }
  return net;
}

}  // namespace followspot
