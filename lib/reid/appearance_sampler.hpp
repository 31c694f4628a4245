#pragma once

#include <map>

#include "reid/embedder.hpp"

namespace followspot {

struct SamplerOptions {
  std::string model, model_dir;
  std::string device = "auto";
  Time interval = from_seconds(1);
};

// Decides whose appearance is worth a look: those whose chain is new, who overlap, or who are due.
class Rota {
 public:
  // `now` is in seconds and rises. On average each person is chosen about twice in `interval`, at most.
  std::vector<Person*> choose(std::vector<Person>& people, double now, double interval);

 private:
  struct Visit {
    double time;
    bool clear;  // nobody was in the way
  };

  std::map<uint64_t, Visit> visits_;  // by chain
  double credit_ = 0, last_time_ = 0;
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
  Rota rota_;
};

}  // namespace followspot
