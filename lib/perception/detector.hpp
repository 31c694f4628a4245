#pragma once

#include "core/frame.hpp"
#include "inference/network.hpp"

namespace followspot {

// Finds people's boxes, and with a one-stage network their joints too.
class Detector {
 public:
  // `size` replaces the manifest's longest side, for a network that takes any. Throws if the manifest does
  // not fit the file.
  Detector(Model model, Device device, int size = 0);

  const Manifest& manifest() const { return network_.manifest(); }
  bool finds_joints() const { return manifest().family == Family::ultralytics_pose; }

  // Those whose calibrated score reaches `threshold`, the surest first.
  std::vector<Person> detect(const View& view, float threshold) const;

 private:
  Network network_;
  int size_;
};

}  // namespace followspot
