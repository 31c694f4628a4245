#pragma once

#include <map>

#include "core/frame.hpp"

namespace followspot {

// Chooses whom to embed in each frame, since embedding everyone is too slow: people whose tracklet is new,
// who overlap someone, or whose last embedding is old.
class EmbeddingScheduler {
 public:
  // `now` is in seconds and rises. On average each person is chosen about twice in `interval`, at most.
  std::vector<Person*> choose(std::vector<Person>& people, double now, double interval);
  // For people who all have embeddings: takes them from those who are not chosen.
  void thin(std::vector<Person>& people, double now, double interval);

 private:
  struct LastEmbedding {
    double time;
    bool clear;  // nobody else overlapped the person
    float height;
  };

  std::map<uint64_t, LastEmbedding> last_embeddings_;  // by tracklet
  double credit_ = 0, last_time_ = 0;
};

}  // namespace followspot
