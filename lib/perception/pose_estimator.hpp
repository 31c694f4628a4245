#pragma once

#include "core/frame.hpp"
#include "followspot/picture.hpp"
#include "inference/network.hpp"
#include "inference/scheduler.hpp"

namespace followspot {

struct PoseRequest {
  Detection* person;
  int turns = 0;  // quarter turns clockwise from upright; the crop is turned back by as many
};

// Finds the joints of people whose boxes are known.
class PoseEstimator {
 public:
  // Throws if the manifest does not fit the file.
  PoseEstimator(Model model, Device device);

  const Manifest& manifest() const { return network_.manifest(); }

  // Adds the jobs that give these people poses and heatmaps. The view and the people must outlast them.
  void add_jobs(Jobs& jobs, const View& view, std::vector<PoseRequest> requests) const;

 private:
  void estimate(const View& view, std::span<const PoseRequest> requests) const;

  Network network_;
};

}  // namespace followspot
