#pragma once

// Compiles a function twice, and uses the AVX2 version on processors that have it. Without fused
// multiply-adds, both give the same numbers.
#if defined(__x86_64__) && !defined(__clang__)
#define FOLLOWSPOT_WIDE_VECTORS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define FOLLOWSPOT_WIDE_VECTORS
#endif
