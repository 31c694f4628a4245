#pragma once

#include <filesystem>

#include "core/device.hpp"
#include "tracking/gated/decision.hpp"

namespace followspot {

// Whether the network sees each frame at its own size, or padded to one of a few. Padding lets a GPU replay a
// CUDA graph, and only costs a processor time.
enum class Padding { on_gpu, never, always };

// Associates with the gated attention transformer. The track embeddings stay on its device between frames.
class GatedAssociator : public Associator {
 public:
  GatedAssociator(const std::filesystem::path& weights, Device device, Padding padding = Padding::on_gpu);
  ~GatedAssociator() override;

  Association associate(const AssociationInput& input) override;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace followspot
