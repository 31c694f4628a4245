#pragma once

#include <span>
#include <vector>

namespace followspot {

// A possible match between two sets, and what it is worth.
struct Pairing {
  int row = 0, column = 0;
  double gain = 0;
};

// The Hungarian assignment: the indices into `pairings` of those with the greatest total gain that use no row
// or column twice, in rising order. A pairing without a positive gain is never chosen.
std::vector<int> assign(std::span<const Pairing> pairings);

}  // namespace followspot
