#include "render/heat.hpp"

#include "render/easing.hpp"

namespace followspot {

void draw_heat(const Person& person, const Box& clip, Drawing& drawing) {
  const Heatmaps& maps = *person.heatmaps;
  std::vector<float> strongest(size_t(maps.width) * maps.height);
  for (int joint = 0; joint < coco_joint_count; ++joint) {
    const float* map = &maps.values[joint * strongest.size()];
    for (size_t i = 0; i < strongest.size(); ++i) strongest[i] = std::max(strongest[i], map[i]);
  }

  const auto glow = [&](float low, float high, uint32_t argb) {
    Mask mask{maps.width, maps.height, std::vector<uint8_t>(strongest.size())};
    std::ranges::transform(strongest, mask.values.begin(),
                           [=](float heat) { return uint8_t(255 * smoothstep(low, high, heat)); });
    drawing.push_back(
        {Stencil{std::make_shared<Mask>(std::move(mask)), person.frame_from_heatmap, Colour::from_argb(argb)},
         clip});
  };
  glow(0.05F, 0.5F, 0xC8FF2848);
  glow(0.35F, 0.9F, 0xFFFFE840);
}

}  // namespace followspot
