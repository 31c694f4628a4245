#include "tracking/gated/gated_associator.hpp"

#include "inference/shared_network.hpp"
#include "tracking/gated/padded_transformer.hpp"

namespace followspot {

struct GatedAssociator::State {
  std::shared_ptr<const GatedTransformer> network;
  std::optional<PaddedTransformer> padded;  // it keeps a memory of its own
  at::Tensor memory;

  Answers answer(const Graph& graph, std::optional<float> alpha) {
    if (padded) return padded->answer(graph, alpha);
    const auto output = network->forward(graph, memory, alpha);
    if (output.memory.defined()) memory = output.memory;
    return output.answers();
  }
};

GatedAssociator::GatedAssociator(const std::filesystem::path& weights, Device device, Padding padding)
    : state_(std::make_unique<State>()) {
  state_->network = shared_network<GatedTransformer>(weights, device);
  state_->memory = state_->network->empty_memory();
  if (padding == Padding::always || (padding == Padding::on_gpu && state_->memory.is_cuda()))
    state_->padded.emplace(*state_->network);
}

GatedAssociator::~GatedAssociator() = default;

Association GatedAssociator::associate(const AssociationInput& input) {
  if (input.tracks.empty() && input.frame.people.empty()) return {};
  const Inference inference;
  Graph graph;
  const Graph::Part whole = graph.add(input, state_->network->config());
  const float alpha = input.options.alpha;
  const Answers answers = state_->answer(graph, alpha < 0 ? std::nullopt : std::optional(alpha));
  return decide(input, graph, whole, answers, choose_edges(input, graph, whole, answers));
}

}  // namespace followspot
