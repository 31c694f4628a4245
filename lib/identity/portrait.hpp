#pragma once

#include "core/frame.hpp"

namespace followspot {

// The mean of a track's best embeddings, by which its person can be known again. Scraps of a body count for
// nothing: every head in a doorway looks like every other.
class Portrait {
 public:
  // How much of a body an embedding shows. Only those of one kind compare.
  enum class Framing { scrap, upper_body, whole };

  static Framing framing_of(const Detection& person, const Box& picture);

  // Keeps only the embeddings of the best framing so far.
  void add(const Embedding& embedding, Framing framing);
  void merge(const Portrait& other);

  int samples() const { return samples_; }
  // Whether there is enough of it to stand for a person.
  bool is_telling() const;
  // The cosine between the two means, or -1 if they do not compare.
  float similarity(const Portrait& other) const;
  // The mean cosine between two of its own embeddings. Low for someone who was seen from many sides.
  float consistency() const;

 private:
  Embedding sum_;
  int samples_ = 0;
  Framing framing_ = Framing::scrap;
};

}  // namespace followspot
