#pragma once

#include "inference/weights.hpp"
#include "tracking/deepsort/encoder.hpp"

namespace followspot {

// One branch of the Siamese graph convolution network (Ning et al., LightTrack): batch norm, two graph
// convolutions, the mean over the joints and a linear layer.
class SkeletonGcn : public torch::nn::Module {
 public:
  static constexpr std::string_view kind = "skeleton-gcn";

  SkeletonGcn();
  explicit SkeletonGcn(const Weights& weights);

  // [bodies, 128]
  at::Tensor forward(std::span<const Body> bodies) const;
  void write(const std::filesystem::path& path, int bits) const;

 private:
  // `weight` has a matrix for each partition of the neighbours, and `importance` a factor for each edge.
  struct Convolution {
    at::Tensor weight, bias, importance;
  };

  at::Tensor convolve(const Convolution& layer, const at::Tensor& features) const;

  at::Tensor adjacency_;
  at::Tensor norm_weight_, norm_bias_, running_mean_, running_var_;
  std::array<Convolution, 2> convolutions_;
  at::Tensor head_weight_;
};

}  // namespace followspot
