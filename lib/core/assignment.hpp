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

// The same over all rows and columns, where `gain(row, column)` is positive for a pair that may match.
// Returns each row's column, or -1.
std::vector<int> assign(int rows, int columns, auto gain) {
  std::vector<Pairing> pairings;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      if (const double worth = gain(row, column); worth > 0) pairings.push_back({row, column, worth});
    }
  }
  std::vector<int> column_of(rows, -1);
  for (const int chosen : assign(pairings)) column_of[pairings[chosen].row] = pairings[chosen].column;
  return column_of;
}

}  // namespace followspot
