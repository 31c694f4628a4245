#pragma once

#include "image/sampler.hpp"
#include "inference/network.hpp"

namespace followspot {

// Runs a network on a batch of crops of one picture, each scaled to width x height.
inline std::vector<Array> run_on_crops(const Network& network, const View& view, std::span<const Box> crops,
                                       int width, int height) {
  return network.run(int(crops.size()), width, height, [&](int item, std::span<float> planes) {
    sample_colour(view, crops[item], width, height, network.manifest().normalisation, planes);
  });
}

}  // namespace followspot
