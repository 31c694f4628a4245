#pragma once

#include "perception/embedder.hpp"
#include "perception/embedding_scheduler.hpp"

namespace followspot {

struct SamplerOptions {
  std::string model, model_dir;
  std::string device = "auto";
  Time interval = from_seconds(1);
};

// Adds embeddings to the frames of one stream.
class AppearanceSampler {
 public:
  explicit AppearanceSampler(const SamplerOptions& options);

  const std::string& model_name() const { return name_; }
  void sample(const View& view, Frame& frame);

 private:
  std::string name_;
  std::unique_ptr<Embedder> embedder_;
  Time interval_;
  Timeline timeline_;
  EmbeddingScheduler scheduler_;
};

}  // namespace followspot
