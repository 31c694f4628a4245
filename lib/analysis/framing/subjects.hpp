#pragma once

#include <map>

#include "analysis/framing/rules.hpp"
#include "core/head.hpp"
#include "core/motion.hpp"

namespace followspot {

// Someone whom the camera may follow.
struct Subject {
  Box box;
  HeadPlace head;
  double seen = 0;                       // when last, in seconds
  RunningVelocity in_picture, in_scene;  // they differ while the source's camera pans
  float importance = 0;
  std::optional<double> framed_since;  // null while they are not in the shot
  double required_from = 0;            // when their head must be in the crop
};

// Chooses who is in the shot, frame by frame. Its choices are slow to change, as an operator's are.
class SubjectChooser {
 public:
  // The leading subject comes first, and then those who fit into the widest crop with them. Someone who has
  // just been lost stays in for a moment. The pointers hold until the next call.
  std::vector<Subject*> choose(const Frame& frame, double now, const std::string& follow, const Stage& stage);

 private:
  void observe(const Frame& frame, double now, const std::string& follow);
  void choose_leader(double now);

  std::map<uint64_t, Subject> candidates_;  // by id
  bool by_importance_ = false;              // nobody was asked for
  uint64_t leader_ = 0;
  double leader_since_ = 0;
};

}  // namespace followspot
