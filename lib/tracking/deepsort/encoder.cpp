#include "tracking/deepsort/encoder.hpp"

#include "inference/shared_network.hpp"
#include "tracking/deepsort/skeleton_network.hpp"

namespace followspot {

SkeletonEncoder::SkeletonEncoder(const std::filesystem::path& weights, Device device)
    : network_(shared_network<SkeletonGcn>(weights, device)) {}

std::vector<SkeletonCode> SkeletonEncoder::encode(std::span<const Body> bodies) const {
  if (bodies.empty()) return {};
  const Inference inference;
  const at::Tensor output = network_->forward(bodies).cpu();
  std::vector<SkeletonCode> codes;
  codes.reserve(bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i)
    codes.emplace_back(output.data_ptr<float>() + i * SkeletonCode::SizeAtCompileTime);
  return codes;
}

}  // namespace followspot
