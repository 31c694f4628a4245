#pragma once

#include "followspot/picture.hpp"
#include "inference/network.hpp"

namespace followspot {

struct Opinion {
  float log_odds = 0;      // that the box is around one person, not around a part of one or a thing
  float animal = 0;        // the log-odds of that
  std::vector<int> turns;  // those that are plausible, in quarters clockwise from upright
};

// A small network that gives a second opinion on a detector's boxes.
class Verifier {
 public:
  // Throws if the manifest does not fit the file.
  Verifier(Model model, Device device);

  // Runs on the workers.
  std::vector<Opinion> judge(const View& view, std::span<const Box> boxes) const;

 private:
  void judge(const View& view, std::span<const Box> boxes, std::span<Opinion> opinions) const;

  Network network_;
};

}  // namespace followspot
