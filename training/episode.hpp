#pragma once

#include <map>

#include "tracking/gated/decision.hpp"
#include "tracking/track_set.hpp"
#include "training/clip.hpp"

namespace followspot {

// What the network should have answered for a graph. Each list has a value, or a row, for each edge or node.
struct Targets {
  std::vector<float> same, best;      // edges: the detection shows the track's person; and is their best box
  std::vector<float> track_weights;   // 0 for a track that is nobody's
  std::vector<int64_t> embedded_ids;  // for the encoder's loss

  // A head is taught only on the rows that were used: its index, the fit of the box that it gave, whether
  // there is a true box, and that box's side offsets.
  struct Lesson {
    std::vector<int64_t> rows;
    std::vector<float> fit, has_box, offsets;
  };
  Lesson matched, missed, alone;
};

// One clip on its way through a real set of tracks. The truth decides the lead-in. After that the network
// mostly lives with its own decisions, and so learns to mend its mistakes.
class Episode {
 public:
  Episode(Clip clip, int scored_frames, std::mt19937& random);

  bool over() const { return next_ >= clip_.size(); }

  // Adds the next frame to the graph.
  void begin(Graph& graph, const GatedConfig& config);
  // Adds that frame's targets, and moves the tracks on.
  void finish(const Graph& graph, const Answers& answers, Targets& targets);

 private:
  uint64_t person_of(const Track& track) const;
  std::vector<int> true_matches(const Moment& moment) const;
  void lead_in(std::mt19937& random);
  void teach(const Graph& graph, std::span<const int> edges, const Association& association,
             Targets& targets) const;
  void advance(const Association& association);

  Clip clip_;
  size_t next_ = 0;
  bool own_decisions_;
  TrackSet tracks_{{.max_age = from_seconds(3.5), .memory = Time(0), .smoothing = 0}};
  std::optional<AssociationInput> input_;
  Graph::Part part_{};
  // For each track's number, fading votes for the people whom it has followed.
  std::map<uint64_t, std::map<uint64_t, float>> votes_;
};

}  // namespace followspot
