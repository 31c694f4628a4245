#pragma once

#include <deque>

#include "analysis/framing/composer.hpp"
#include "core/time.hpp"

namespace followspot {

// The part of the picture that is shown at one moment.
struct Crop {
  double time = 0;     // in seconds, from the first frame
  bool first = false;  // of its shot, so the camera cuts to it
  Box box;
};

// A virtual camera operator: frames in, a crop for each out.
class Framer {
 public:
  // The crop for a frame is settled once `lookahead` has passed since.
  Framer(const Stage& stage, Time lookahead);

  // The frame is in the stage's coordinates.
  void add(const Frame& frame, const FramingRules& rules);
  // Whether there has been anyone to follow.
  bool has_found_anyone() const { return found_; }

  // The oldest frame's crop, once the lookahead has passed or if it is `forced` out. The path is planned
  // afresh each time, over the frames that wait and a guess at what follows them.
  std::optional<Crop> take(bool forced);
  // The crops of all the frames that wait, with each shot planned as a whole.
  std::vector<Crop> take_all();

 private:
  Stage stage_;
  double lookahead_;
  Timeline timeline_;
  Composer composer_{stage_, lookahead_};
  std::deque<Composition> waiting_;
  std::vector<Crop> past_;  // the shot's last two, which give the camera's place and speed
  bool found_ = false;
};

// Finds a video frame's crop in a path that was planned from a track file, which may have another frame rate.
// `index` and `seconds` count from the file's first frame. The path must not be empty.
Crop crop_at(std::span<const Crop> path, int64_t index, double seconds);

}  // namespace followspot
