#pragma once

#include <cstdint>
#include <cstring>

// Vectors for the few loops that a compiler cannot vectorise by itself. They are passed by reference, because
// how they are passed by value depends on the instruction set.
namespace followspot {

inline constexpr int lanes = 8;

using Floats = float __attribute__((vector_size(lanes * sizeof(float))));
using Ints = int32_t __attribute__((vector_size(lanes * sizeof(int32_t))));

inline void load(Floats& to, const float* from) { std::memcpy(&to, from, sizeof to); }
inline void store(float* to, const Floats& from) { std::memcpy(to, &from, sizeof from); }

}  // namespace followspot
