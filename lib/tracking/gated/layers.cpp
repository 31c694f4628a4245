#include "tracking/gated/layers.hpp"

namespace followspot {

at::Tensor Side::sum(const at::Tensor& per_edge) const {
  return at::zeros({count, per_edge.size(1)}, per_edge.options()).index_add_(0, node, per_edge);
}

at::Tensor Side::max(const at::Tensor& per_edge) const {
  return at::zeros({count, per_edge.size(1)}, per_edge.options())
      .scatter_reduce(0, node.unsqueeze(1).expand_as(per_edge), per_edge, "amax");
}

at::Tensor Side::softmax(const at::Tensor& logits) const {
  // Bounding the logits does the work of subtracting their maximum, in one step.
  const at::Tensor odds = logits.clamp(-30, 30).exp();
  return odds / spread(sum(odds) + 1);
}

at::Tensor gate(const at::Tensor& alpha, const at::Tensor& appearance, const at::Tensor& edges) {
  return at::lerp(edges, appearance, alpha);
}

Linear::Linear(int in, int out, bool biased)
    : weight(register_parameter("weight", at::randn({out, in}) / std::sqrt(2.0 * in))) {
  if (biased) bias = register_parameter("bias", at::zeros(out));
}

LayerNorm::LayerNorm(int width)
    : weight(register_parameter("weight", at::ones(width))),
      bias(register_parameter("bias", at::zeros(width))) {}

Head::Head(const std::vector<int>& widths) {
  for (size_t i = 1; i < widths.size(); ++i) {
    layers.push_back(add_part<Linear>(*this, "linear" + std::to_string(i), widths[i - 1], widths[i]));
    if (i + 1 < widths.size())
      norms.push_back(add_part<LayerNorm>(*this, "norm" + std::to_string(i), widths[i]));
  }
}

at::Tensor Head::operator()(at::Tensor x) const {
  for (size_t i = 0; i < norms.size(); ++i) x = at::gelu((*norms[i])((*layers[i])(x)), "tanh");
  return (*layers.back())(x);
}

ResidualUpdate::ResidualUpdate(int width)
    : first_norm(add_part<LayerNorm>(*this, "first_norm", width)),
      second_norm(add_part<LayerNorm>(*this, "second_norm", width)),
      expand(add_part<Linear>(*this, "expand", width, width)),
      contract(add_part<Linear>(*this, "contract", width, width)) {}

at::Tensor ResidualUpdate::operator()(const at::Tensor& embeddings, const at::Tensor& change) const {
  const at::Tensor changed = (*first_norm)(embeddings + change);
  return (*second_norm)(changed + (*contract)((*expand)(changed).relu_()));
}

Similarity::Similarity(int width)
    : query(add_part<Linear>(*this, "query", width, width, false)),
      key(add_part<Linear>(*this, "key", width, width, false)) {
  key->weight.detach().copy_(query->weight.detach());  // so that like attends to like from the start
}

at::Tensor Similarity::dense(const at::Tensor& queries, const at::Tensor& keys) const {
  return (*query)(queries).mm((*key)(keys).t()) / std::sqrt(keys.size(1));
}

at::Tensor Similarity::on_edges(const at::Tensor& queries, const Side& query_side, const at::Tensor& keys,
                                const Side& key_side) const {
  return (query_side.spread((*query)(queries)) * key_side.spread((*key)(keys))).sum(1, true) /
         std::sqrt(keys.size(1));
}

EncoderStage::EncoderStage(int width)
    : similarity(add_part<Similarity>(*this, "similarity", width)),
      value(add_part<Linear>(*this, "value", width, width, false)),
      update(add_part<ResidualUpdate>(*this, "update", width)) {}

std::pair<at::Tensor, at::Tensor> EncoderStage::operator()(const at::Tensor& detections,
                                                           const at::Tensor& apart) const {
  const at::Tensor attention =
      similarity->dense(detections, detections).masked_fill(apart, -INFINITY).softmax(1);
  return {(*update)(detections, (*value)(attention.mm(detections))), attention};
}

GuidedUpdate::GuidedUpdate(int stages) : importance(add_part<Linear>(*this, "importance", stages, 1)) {
  importance->weight.detach().fill_(3.0 / stages);
  importance->bias.detach().fill_(-4);
}

at::Tensor GuidedUpdate::operator()(const at::Tensor& before, const at::Tensor& proposed,
                                    const at::Tensor& strongest) const {
  return at::lerp(before, proposed, (*importance)(strongest).sigmoid());
}

RivalUpdate::RivalUpdate(int width)
    : own(add_part<Linear>(*this, "own", width + 3, 2 * width)),
      from_track(add_part<Linear>(*this, "from_track", width, 2 * width, false)),
      from_detection(add_part<Linear>(*this, "from_detection", width, 2 * width, false)),
      contract(add_part<Linear>(*this, "contract", 2 * width, width)),
      norm(add_part<LayerNorm>(*this, "norm", width)) {}

at::Tensor RivalUpdate::operator()(const at::Tensor& edges, const at::Tensor& logits, const Side& tracks,
                                   const at::Tensor& track_weights, const Side& detections,
                                   const at::Tensor& detection_weights) const {
  at::Tensor hidden = (*own)(at::cat({edges, logits * 0.2, track_weights, detection_weights}, 1));
  hidden += tracks.spread((*from_track)(tracks.sum(edges * track_weights)));
  hidden += detections.spread((*from_detection)(detections.sum(edges * detection_weights)));
  return (*norm)(edges + (*contract)(hidden.relu_()));
}

}  // namespace followspot
