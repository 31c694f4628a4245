#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <vector>

namespace followspot {

// Has unit length.
using Embedding = std::vector<float>;

// For embeddings, the cosine similarity.
inline float dot(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
  const size_t size = std::min(a.size(), b.size());
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

// Null for a vector without a direction.
inline std::shared_ptr<const Embedding> unit_embedding(std::span<const float> vector) {
  const float norm = std::sqrt(dot(vector, vector));
  if (!std::isnormal(norm)) return nullptr;
  auto embedding = std::make_shared<Embedding>(vector.begin(), vector.end());
  for (float& value : *embedding) value /= norm;
  return embedding;
}

}  // namespace followspot
