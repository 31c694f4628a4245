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
  float pose_tolerance = 0.03F;
  int max_detections = 500;
  Time detection_interval = from_seconds(0.1);
  bool shortcuts = true;
};

// Finds the people and joints in each picture of one stream.
class PoseFinder {
 public:
  explicit PoseFinder(const FinderOptions& options);

  // Takes the thresholds and the zone anew; the networks stay.
  void retune(const FinderOptions& options);
  std::string describe() const;
  bool has_detector() const { return detector_.has_value(); }

  // The result is in the picture's own pixels. `given` are the boxes, in the same, when there is no detector.
  // `upright_from_picture` places the zone.
  Frame find(const View& view, const Affine& upright_from_picture, Time time, std::vector<Person> given = {});

  // The next picture does not continue the last.
  void restart();

 private:
  bool thrifty() const { return options_.shortcuts && detector_ && estimator_; }
  void forget_people();
  bool detection_is_due(double now) const;
  bool needs_network(const Link& link) const;
  // Detections take over the chains, and where they can the poses, of those whom they continue.
  std::vector<Link> adopt(const View& view, std::vector<Person> found, const std::vector<Link>& expected);
  std::vector<Link> carry(const View& view, std::vector<Link> expected);
  // Runs the network for those whom `chosen` picks, and clears their strain.
  void estimate_poses(const View& view, std::vector<Link>& links,
                      const std::function<bool(const Link&)>& chosen) const;

  FinderOptions options_;
  Zone zone_;
  std::optional<Detector> detector_;
  std::optional<PoseEstimator> estimator_;

  std::optional<CameraWatcher> camera_;
  Chains chains_;
  Box bounds_;
  Timeline timeline_;
  double last_detection_ = 0;
  bool must_detect_ = true;
};

}  // namespace followspot
