#pragma once

#include "detection/camera_watcher.hpp"
#include "detection/chains.hpp"
#include "detection/detector.hpp"
#include "detection/pose_estimator.hpp"
#include "detection/zone.hpp"

namespace followspot {

struct FinderOptions : ZoneOptions {
  std::string detector, pose, model_dir;  // "none" goes without that network
  std::string device = "auto";
  int detector_size = 0;
  float detection_threshold = 0.28F;
  float pose_threshold = 0.45F;
  float pose_tolerance = 0.035F;
  int max_detections = 500;
  Time detection_interval = from_seconds(0.1);
  bool shortcuts = true;
};

// Finds the people and joints in each picture of one stream.
class PoseFinder {
 public:
  explicit PoseFinder(const FinderOptions& options);

  std::string describe() const;
  bool has_detector() const { return detector_.has_value(); }

  // One picture on its way through. Its pixels and the finder must outlast it.
  struct Search {
    FinderOptions options;
    View view;
    Affine upright_from_picture;  // places the zone
    double step;                  // in seconds, since the picture before
    std::vector<Person> found;
    std::optional<Errand> detecting;
  };

  // Starts the detector if it is due. That depends on the times alone, so one thread may begin pictures while
  // another finishes earlier ones, with the same results. The `options` may change, except for the networks.
  // `given` are the boxes, in the picture's own pixels, when there is no detector.
  std::unique_ptr<Search> begin(const FinderOptions& options, const View& view,
                                const Affine& upright_from_picture, Time time,
                                std::vector<Person> given = {});
  // In the order in which they were begun. The result is in the picture's own pixels.
  Frame finish(Search& search);

  // From one run of the detector to the next, where pictures are `step` apart.
  Time detection_period(const FinderOptions& options, Time step) const;

  // The next picture does not continue the last, which must be finished.
  void restart();

 private:
  bool thrifty(const FinderOptions& options) const { return options.shortcuts && detector_ && estimator_; }
  void forget_people();
  void start_detector(Search& search) const;
  bool needs_network(const Link& link) const;
  // Detections take over the chains, and where they can the poses, of those whom they continue.
  std::vector<Link> adopt(const View& view, std::vector<Person> found, const std::vector<Link>& expected);
  std::vector<Link> carry(const View& view, std::vector<Link> expected);
  // Runs the network for those whom `chosen` picks, and clears their strain.
  void estimate_poses(const View& view, std::vector<Link>& links,
                      const std::function<bool(const Link&)>& chosen) const;

  std::optional<Detector> detector_;
  std::optional<PoseEstimator> estimator_;

  // These belong to begin().
  Timeline timeline_;
  std::optional<Time> since_detection_;  // the last that was due

  // These belong to finish().
  FinderOptions options_;
  std::optional<CameraWatcher> camera_{std::in_place};
  Chains chains_;
  Box bounds_;
  bool must_detect_ = true;  // out of turn
};

}  // namespace followspot
