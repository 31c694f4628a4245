#pragma once

#include "image/camera_watcher.hpp"
#include "perception/detector.hpp"
#include "perception/evidence.hpp"
#include "perception/search_planner.hpp"

namespace followspot {

// Finds people of every size in one stream, in three steps: an overview of the whole picture, closer looks
// where the planner asks for them, and the weighing of each box against what was seen before.
class VideoDetector {
 public:
  // `size`, unless 0, is the overview's longest side.
  VideoDetector(const Catalogue& catalogue, Model model, Device device, Quality quality, int size);

  const Detector& detector() const { return detector_; }

  // Depends on no other picture, so any thread may run it ahead.
  std::vector<Detection> overview(const View& view, float threshold) const;

  // These are called in the pictures' order: the first for each, and the second for those with an overview.
  void advance(double seconds, const CameraChange& change);
  // Those whose score reaches `threshold`, the surest first.
  std::vector<Detection> complete(const View& view, std::vector<Detection> overview, float threshold);
  // The boxes that fell short of it in the last complete(), with the detector's own scores.
  const std::vector<Detection>& faint() const { return faint_; }

  std::vector<int> turns_of(const Box& box) const { return evidence_.turns_of(box); }

  // The next picture is of another shot.
  void restart();

 private:
  std::vector<Detection> look_closer(const View& view, std::vector<Detection> overview, float threshold);
  void set_faint_aside(std::vector<Detection>& found, float threshold);

  PixelBudget budget_;
  Detector detector_;
  std::optional<Verifier> verifier_;

  std::optional<SearchPlanner> planner_;  // made for the shot's first picture
  Evidence evidence_;
  std::vector<Point> motion_;
  std::vector<Detection> faint_;
  std::vector<Detection>
      hints_;  // faint boxes of the last closer looks, which a closer one still might confirm
};

}  // namespace followspot
