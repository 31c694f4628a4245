#pragma once

#include "training/clip.hpp"
#include "training/random.hpp"

namespace followspot {

// How real people's embeddings ran over time, to lend to the labelled paths of sequences without pixels.
class EmbeddingBank {
 public:
  // Takes in the people of a sequence whose detections have embeddings.
  void add(const Sequence& sequence);
  bool empty() const { return people_.empty(); }

  // As simulate_embeddings(), but each person looks like one of the bank's.
  void lend(Clip& clip, Random rng) const;

 private:
  std::vector<std::vector<std::shared_ptr<const Embedding>>>
      people_;  // where they stood clear, at a steady rate
};

}  // namespace followspot
