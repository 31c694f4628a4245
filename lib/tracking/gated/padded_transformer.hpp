#pragma once

#include <map>

#include "inference/device_stream.hpp"
#include "tracking/gated/transformer.hpp"

namespace followspot {

// Runs the network on one stream's frames, each padded to one of a few shapes. A GPU spends longer on
// launching the network's small kernels than on running them, so each shape is recorded once. After that a
// frame is one copy to the device, one launch and one copy back. Use it under an Inference.
class PaddedTransformer {
 public:
  // The network must outlast this.
  explicit PaddedTransformer(const GatedTransformer& network);
  ~PaddedTransformer();

  // Rows of padding follow the graph's own in each answer. The track embeddings are kept for the next frame.
  Answers answer(const Graph& graph, std::optional<float> alpha = {});

 private:
  struct Shape {
    int64_t nodes, edges;  // it has that many tracks, detections and embeddings
    bool embedded;
    auto operator<=>(const Shape&) const = default;
  };
  struct Buffer;
  struct Pass;

  void forward(Pass& pass) const;

  const GatedTransformer& network_;
  float trained_alpha_;
  DeviceStream stream_;
  at::Tensor memory_;  // as Output::memory has it without padding; recordings need it to stay in one place
  std::map<Shape, std::unique_ptr<Pass>> passes_;
};

}  // namespace followspot
