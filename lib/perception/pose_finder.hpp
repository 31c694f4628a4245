#pragma once

#include "image/camera_watcher.hpp"
#include "perception/pose_estimator.hpp"
#include "perception/region_mask.hpp"
#include "perception/tracklet_linker.hpp"
#include "perception/video_detector.hpp"

namespace followspot {

struct FinderOptions : RegionMaskOptions {
  std::string detector, pose, model_dir;  // "none" goes without that network
  std::string device = "auto";
  Quality quality = Quality::balanced;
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
  // The models that the quality calls for, but that are not on this machine.
  std::span<const std::string_view> missing_models() const { return missing_; }
  bool has_detector() const { return detector_.has_value(); }

  // One picture on its way through. Its pixels and the finder must outlast it.
  struct Search {
    FinderOptions options;
    View view;
    Affine upright_from_picture;  // places the region mask
    double step;                  // in seconds, since the picture before
    std::vector<Person> found;
    std::optional<AsyncJob> detecting;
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
  Model choose(const Catalogue& catalogue, Role role, const FinderOptions& options);
  void forget_people();
  void start_detector(Search& search) const;
  bool needs_network(const Tracklet& tracklet) const;
  int choose_turns(const View& view, const Person& person, const Tracklet* old) const;
  // Detections continue the expected tracklets, and reuse their poses where those still fit.
  std::vector<Tracklet> adopt(const View& view, std::vector<Person> found,
                              const std::vector<Tracklet>& expected);
  std::vector<Tracklet> carry(const View& view, std::vector<Tracklet> expected);
  // Runs the network for those whom `chosen` picks, and resets their drift.
  void estimate_poses(const View& view, std::vector<Tracklet>& tracklets,
                      const std::function<bool(const Tracklet&)>& chosen) const;

  std::optional<VideoDetector> detector_;
  std::optional<PoseEstimator> estimator_;
  std::optional<PoseEstimator> light_estimator_;  // for small people, if the other takes large crops
  std::vector<std::string_view> missing_;

  // These belong to begin().
  Timeline timeline_;
  std::optional<Time> since_detection_;  // the last that was due

  // These belong to finish().
  FinderOptions options_;
  std::optional<CameraWatcher> camera_{std::in_place};
  TrackletLinker linker_;
  Box bounds_;
  bool must_detect_ = true;  // on the next picture, even if the detector is not due
};

}  // namespace followspot
