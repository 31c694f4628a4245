#pragma once

#include <filesystem>

#include "core/device.hpp"
#include "tracking/gated/decision.hpp"

namespace followspot {

struct GatedOptions : DecisionOptions {
  float alpha = -1;  // negative for the one that the weights were trained with
};

// Whether the network sees each frame at its own size, or padded to one of a few. Padding lets a GPU replay a
// CUDA graph, and only costs a processor time.
enum class Padding { on_gpu, never, always };

// Associates with the gated attention transformer. The track embeddings stay on its device between frames.
class GatedAssociator : public Associator {
 public:
  GatedAssociator(const std::filesystem::path& weights, Device device, const GatedOptions& options = {},
                  Padding padding = Padding::on_gpu);
  ~GatedAssociator() override;

  void retune(const GatedOptions& options) { options_ = options; }
  Association associate(const AssociationInput& input) override;

 private:
  struct State;

  std::unique_ptr<State> state_;
  GatedOptions options_;
};

}  // namespace followspot
