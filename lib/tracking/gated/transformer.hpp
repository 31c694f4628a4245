#pragma once

#include "inference/weights.hpp"
#include "tracking/gated/decision.hpp"
#include "tracking/gated/layers.hpp"

namespace followspot {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GatedConfig, width, edge_width, encoder_stages, decoder_stages, candidates,
                                   alpha, learn_alpha, gate_weights, guided_update, rich_edges,
                                   embedding_model, embedding_size)

// The part of a graph that appearance takes part in.
struct AppearanceGraph {
  explicit AppearanceGraph(const Graph& graph);

  std::vector<int64_t> frames;  // of the embedded detections
  // The edges that join one of them to a track with an embedding. The columns count among the embedded.
  std::vector<int64_t> edges, rows, columns;
};

// The gated attention transformer (Doering and Gall, figure 2).
class GatedTransformer : public torch::nn::Module {
 public:
  static constexpr std::string_view kind = "gated-tracker";

  // A Graph and its AppearanceGraph as tensors.
  struct Inputs {
    at::Tensor edges, tracks, detections, rows, columns, alpha;
    // Undefined if the frame has no embedding.
    at::Tensor embeddings, frames, memories, appearance_edges, appearance_rows, appearance_columns;
  };

  struct Output {
    Side tracks, detections;

    // A value for each edge. `match` is the paper's assignment matrix: each detection's softmax over tracks.
    // `choice` is each track's over detections, which tells the best of several duplicates.
    at::Tensor match, choice;
    // With rich edges, rows of a presence logit and four side offsets: for each edge's detection and each
    // track's prediction. A detection alone has only the logit.
    at::Tensor matched, missed, alone;

    // Row 0 is nobody's; then come the tracks, and a new track for each embedded detection. Undefined if
    // the frame had no embedding, and the old ones still hold.
    at::Tensor memory;

    // For the losses: each stage's attention.
    std::vector<at::Tensor> encoder, decoder, decoder_by_detection;

    // All that the decision needs in one tensor, so that there is only one transfer back from the device.
    at::Tensor packed() const;
    Answers unpack(const at::Tensor& packed) const;
    Answers answers() const { return unpack(packed()); }
  };

  explicit GatedTransformer(const GatedConfig& config);
  explicit GatedTransformer(const Weights& weights);

  const GatedConfig& config() const { return config_; }
  at::Tensor trained_alpha() const;
  at::Tensor empty_memory() const { return at::zeros({1, config_.width}, alpha_logit_.options()); }

  // `alpha` replaces the trained gate.
  Output forward(const Graph& graph, const at::Tensor& memory, std::optional<float> alpha = {}) const;
  // This neither copies to the device nor waits for it, so a CUDA graph can record it.
  Output forward(const Inputs& in, const at::Tensor& memory) const;

 private:
  struct Features;
  struct Looks;
  struct Stage {
    std::shared_ptr<Similarity> similarity;
    std::shared_ptr<Linear> edge_logit, value;
    std::shared_ptr<ResidualUpdate> update;
    std::shared_ptr<RivalUpdate> rivals;
    std::shared_ptr<Head> edge_update;
  };

  std::optional<Looks> encode(const Inputs& in, const at::Tensor& memory, Output& out) const;
  at::Tensor embed_edges(const Inputs& in, Features& features, const Output& out) const;
  at::Tensor decode(const Stage& stage, const at::Tensor& edges, const at::Tensor& alpha,
                    std::optional<Looks>& looks, Output& out) const;
  void remember(Looks& looks, Output& out) const;
  void match(const at::Tensor& edges, const at::Tensor& alpha, const std::optional<Looks>& looks,
             Output& out) const;
  void place_boxes(const at::Tensor& edges, const Inputs& in, const Features& features, Output& out) const;

  GatedConfig config_;
  at::Tensor alpha_logit_;
  std::shared_ptr<Linear> appearance_in_, track_in_, detection_in_, match_logits_;
  std::shared_ptr<Head> edge_head_, track_head_, new_track_head_, matched_head_, missed_head_, alone_head_;
  std::vector<std::shared_ptr<EncoderStage>> encoder_;
  std::vector<Stage> decoder_;
  std::shared_ptr<GuidedUpdate> guided_update_;
  std::shared_ptr<Similarity> match_similarity_;
};

}  // namespace followspot
