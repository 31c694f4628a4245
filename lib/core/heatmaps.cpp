#include "core/heatmaps.hpp"

namespace followspot {

void draw_heatmaps(const Pose& pose, int width, int height, float sigma, std::span<float> values) {
  const auto bell = [&](int cell, float centre) {
    const float distance = (cell + 0.5F - centre) / sigma;
    return std::abs(distance) < 4 ? std::exp(-distance * distance / 2) : 0;
  };
  std::vector<float> across(width);
  auto out = values.begin();
  for (const Joint& joint : pose.coco()) {
    for (int x = 0; x < width; ++x) across[x] = bell(x, joint.x);
    for (int y = 0; y < height; ++y) {
      const float down = std::clamp(joint.confidence, 0.F, 1.F) * bell(y, joint.y);
      out = std::ranges::transform(across, out, [=](float value) { return value * down; }).out;
    }
  }
}

void draw_heatmaps(Detection& person, const Box& place) {
  constexpr int width = 24, height = 32;
  auto maps = std::make_shared<Heatmaps>(width, height,
                                         std::vector<float>(size_t{coco_joint_count} * width * height));
  person.frame_from_heatmap = Affine::between({0, 0, width, height}, place);
  draw_heatmaps(transformed(*person.pose, person.frame_from_heatmap.inverse()), width, height, 1,
                maps->values);
  person.heatmaps = std::move(maps);
}

}  // namespace followspot
