#pragma once

#include <filesystem>
#include <string>

namespace followspot {

// What every training is told.
struct Schedule {
  std::filesystem::path output;
  std::filesystem::path start;  // weights of the same kind to go on from, or empty
  int steps = 1000;
  double learning_rate = 1e-3;
  double weight_decay = 0.01;
  unsigned seed = 1;
  int bits = 16;  // of the stored weights
  std::string device = "auto";

  // The weights that there are at the end.
  const std::filesystem::path& result() const { return steps > 0 ? output : start; }
};

}  // namespace followspot
