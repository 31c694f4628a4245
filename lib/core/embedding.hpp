#pragma once

#include "followspot/frame.hpp"

namespace followspot {

// For embeddings, the cosine similarity.
inline float dot(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
  const size_t size = std::min(a.size(), b.size());
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace followspot
