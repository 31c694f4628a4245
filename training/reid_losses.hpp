#pragma once

#include <ATen/ATen.h>

// The losses of Luo and others' "Bag of Tricks", which the paper follows.
namespace followspot {

// For each sample, the farthest of the same person should be nearer by `margin` than the nearest of another.
inline at::Tensor triplet_loss(const at::Tensor& features, const at::Tensor& labels, double margin = 0.3) {
  const at::Tensor squares = features.square().sum(1, true);
  const at::Tensor distances = (squares + squares.t() - 2 * features.mm(features.t())).clamp_min(1e-8).sqrt();
  const at::Tensor same = labels.unsqueeze(0) == labels.unsqueeze(1);
  return ((distances * same).amax(1) - distances.masked_fill(same, 1e6).amin(1) + margin).relu().mean();
}

inline at::Tensor centre_loss(const at::Tensor& features, const at::Tensor& centres,
                              const at::Tensor& labels) {
  return (features - centres.index_select(0, labels)).square().sum(1).mean();
}

inline at::Tensor smoothed_cross_entropy(const at::Tensor& logits, const at::Tensor& labels,
                                         double smoothing = 0.1) {
  return at::cross_entropy_loss(logits, labels, {}, at::Reduction::Mean, -100, smoothing);
}

}  // namespace followspot
