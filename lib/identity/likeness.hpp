#pragma once

#include "identity/portrait.hpp"

namespace followspot {

// Weighs two portraits: how much likelier are they to be of one person than of two? Similarities run higher
// for some models and places than for others, so it learns how alike strangers are here.
class Likeness {
 public:
  explicit Likeness(std::string_view embedding_model = {});

  // These two were seen side by side.
  void learn_strangers(const Portrait& a, const Portrait& b);

  // The logarithm of the likelihood ratio. It is 0 if either portrait is empty.
  float evidence(const Portrait& a, const Portrait& b) const;

 private:
  float strangers_;    // the mean similarity of two people's embeddings
  float comparisons_;  // that it rests on
};

}  // namespace followspot
