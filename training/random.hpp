#pragma once

#include <random>

namespace followspot {

// Short names for the random draws that training makes everywhere.
struct Random {
  std::mt19937& engine;

  float between(float low, float high) const {
    return std::uniform_real_distribution<float>(low, high)(engine);
  }
  bool chance(float share) const { return between(0, 1) < share; }
  int below(size_t count) const { return int(engine() % count); }
  // Near enough to a normal distribution, and several times as quick.
  float normal() const {
    const auto bits = uint32_t(engine());
    return (float((bits & 1023) + (bits >> 10 & 1023) + (bits >> 20 & 1023)) - 1534.5F) / 512;
  }
};

}  // namespace followspot
