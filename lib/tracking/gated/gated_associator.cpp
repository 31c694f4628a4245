#include "tracking/gated/gated_associator.hpp"

#include "inference/shared_network.hpp"
#include "tracking/gated/transformer.hpp"

namespace followspot {

struct GatedAssociator::State {
  std::shared_ptr<const GatedTransformer> network;
  at::Tensor memory;
};

GatedAssociator::GatedAssociator(const std::filesystem::path& weights, Device device,
                                 const GatedOptions& options)
    : state_(std::make_unique<State>()), options_(options) {
  state_->network = shared_network<GatedTransformer>(weights, device);
  state_->memory = state_->network->empty_memory();
}

GatedAssociator::~GatedAssociator() = default;

Association GatedAssociator::associate(const AssociationInput& input) {
  if (input.tracks.empty() && input.frame.people.empty()) return {};
  const Inference inference;
  const GatedTransformer& network = *state_->network;
  Graph graph;
  const Graph::Part whole = graph.add(input, network.config());
  const auto output = network.forward(graph, state_->memory,
                                      options_.alpha < 0 ? std::nullopt : std::optional(options_.alpha));
  if (output.memory.defined()) state_->memory = output.memory;
  const Answers answers = output.answers();
  return decide(input, graph, whole, answers, choose_edges(input, graph, whole, answers, options_), options_);
}

}  // namespace followspot
