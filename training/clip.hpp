#pragma once

#include <random>

#include "io/sequence.hpp"

// The tracker's training samples: a few seconds of a labelled sequence, changed at random.
namespace followspot {

class EmbeddingBank;

struct Truth {
  uint64_t id;
  Box box;
  bool counts;  // false for someone who is real, but whose box nobody would be scored on
};

// Whom a detection shows.
struct Attribution {
  uint64_t id = 0;    // 0 for nobody
  bool best = false;  // and not a duplicate
};

struct Moment {
  Frame frame;  // of detections
  std::vector<Attribution> labels;
  std::vector<Truth> truth;

  const Truth* find(uint64_t id) const;
};

using Clip = std::vector<Moment>;

struct ClipOptions {
  int scored_frames = 16;       // they come last, after a lead-in that gives the tracks a history
  std::string embedding_model;  // the clip has this model's embeddings; if empty, any other's or none
  int embedding_size = 128;
  const EmbeddingBank* bank = nullptr;  // of that model's embeddings, if there are any
};

// Frames in which the detector last and next saw someone. Such returns are rare, and decide most identities.
struct Absence {
  int before, after;
};
std::vector<Absence> find_absences(const Sequence& sequence);

// Some of the clips span one of the `absences`.
Clip draw_clip(const Sequence& sequence, std::span<const Absence> absences, const ClipOptions& options,
               std::mt19937& random);

std::vector<Truth> truth_in(const Sequence& sequence, size_t frame);
std::vector<Attribution> label_detections(const std::vector<Person>& detections,
                                          const std::vector<Truth>& truth);

}  // namespace followspot
