#pragma once

#include "detection/joint_flow.hpp"

namespace followspot {

// One person, as posedetect knows them between frames.
struct Link {
  Person person;
  Point velocity;
  Patch patch;
  float strain = 0;   // gathered since the pose network last saw them
  bool lost = false;  // the flow could not follow them into this frame
};

// Follows people from one frame to the next while there is no doubt who is who. It is no tracker: it only
// places the next crops, and tells the later stages whom they have already looked at.
class Chains {
 public:
  void clear() { links_.clear(); }
  std::vector<Box> boxes() const;

  // The last frame's people, moved on by their velocity and the camera's motion, and then by optical flow
  // if they have a patch.
  std::vector<Link> follow(const View& view, double seconds, const Affine& now_from_before) const;

  // Gives each detection the chain of the one it continues beyond doubt, or a new chain.
  void link(std::vector<Person>& detections, const std::vector<Link>& expected);

  void remember(std::vector<Link> links, double seconds, const Affine& now_from_before);

 private:
  std::vector<Link> links_;
  uint64_t last_chain_ = 0;
};

inline uint64_t chain_of(const Link& link) { return link.person.chain; }

}  // namespace followspot
