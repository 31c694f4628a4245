#pragma once

#include <future>

#include "followspot/frame.hpp"
#include "followspot/picture.hpp"

namespace [[gnu::visibility("default")]] followspot {

// The trade between speed and accuracy.
enum class Quality { fast, balanced, best };

struct FinderOptions {
  // These hold for a finder's whole life. A model is a catalogue name, a manifest's path, "none", or empty
  // for the best that is on this machine.
  std::string detector, pose;
  std::string model_dir;        // is searched for models first
  std::string device = "auto";  // or cpu, cuda or cuda:N
  Quality quality = Quality::balanced;
  int detector_size =
      0;  // the longest side at which the detector sees the whole picture; 0 goes by the quality

  float detection_threshold = 0.28F;  // the lowest score that is passed on
  int max_detections = 500;           // in one frame; the surest are kept

  // Without shortcuts, every network runs on every person of every frame, and the next three have no effect.
  bool shortcuts = true;
  Time detection_interval = from_seconds(0.1);  // between runs of the detector
  float pose_threshold = 0.45F;                 // the lowest score for which a pose is estimated
  float pose_tolerance =
      0.035F;  // how far limbs may move, in body heights, before the pose network runs again

  // Only people whose feet are in `region`, if it is given, and not in `exclude`. Both are polygons, written
  // "x,y x,y x,y; ...", in pixels of the upright picture, or in fractions of it where no number passes 1.
  std::string region, exclude;
  float min_height = 0;  // of a box, in pixels
};

// Picture in, people out, for one stream: finds each person's box and joints, and also cuts and the camera's
// motion. Failures are std::runtime_errors that name their cause.
class PoseFinder {
 public:
  explicit PoseFinder(const FinderOptions& options = {});
  PoseFinder(PoseFinder&&) noexcept;
  PoseFinder& operator=(PoseFinder&&) noexcept;
  ~PoseFinder();

  // Throws if the constructor would refuse one of the options that may change.
  static void check(const FinderOptions& options);
  // Takes effect with the next picture that is started, for all but the options that hold for life.
  void retune(const FinderOptions& options);

  // The result is in the picture's own pixels. Without a detector, the people are those of `given`.
  Frame find(const View& view, Time time, Frame given = {}) {
    return start(view, time, std::move(given)).get();
  }

  // The same in two halves, so that the detector can work on the pictures ahead with no change to any result.
  // This sets the detector going, if it is due, and the future's get() does the rest on the thread that calls
  // it. Get the futures in order, one at a time. The pixels and the finder must outlast them.
  std::future<Frame> start(const View& view, Time time, Frame given = {});
  // How many pictures, `step` apart, must be under way to give the detector a run on each core.
  int pictures_ahead(Time step) const;

  // The next picture does not continue the last. No future may be left to get.
  void restart();

  const JointLayout& layout() const;
  // Names the networks that it runs.
  std::string describe() const;
  // The models that the quality calls for, but that are not on this machine.
  const std::vector<std::string>& missing_models() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace followspot
