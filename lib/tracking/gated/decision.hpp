#pragma once

#include "tracking/gated/graph.hpp"

namespace followspot {

// The network's answers for a graph, in host memory, laid out as GatedTransformer::Output describes.
struct Answers {
  std::vector<float> values;
  std::span<const float> match, choice, matched, missed, alone;  // the last three may be empty
};

// For each track of `part`, the edge that the Hungarian assignment gives it, or -1.
std::vector<int> choose_edges(const AssociationInput& input, const Graph& graph, const Graph::Part& part,
                              const Answers& answers);

// Turns those edges into track updates. Of the other detections, duplicates are removed and people start
// tracks.
Association decide(const AssociationInput& input, const Graph& graph, const Graph::Part& part,
                   const Answers& answers, std::span<const int> edges);

}  // namespace followspot
