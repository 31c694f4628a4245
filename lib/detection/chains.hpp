#pragma once

#include "scene/frame.hpp"

namespace followspot {

// Follows people from one frame to the next while there is no doubt who is who. It is no tracker: it only
// places the next crops, and tells the later stages whom they have already looked at.
class Chains {
 public:
  void clear() { links_.clear(); }
  std::vector<Box> boxes() const;

  // Where the last frame's people should be after `seconds`, with their poses moved along.
  std::vector<Person> expected(double seconds, const Affine& now_from_before) const;

  // Gives each detection the chain of the one it continues beyond doubt, or a new chain.
  void link(std::vector<Person>& detections, const std::vector<Person>& expected);

  void remember(const std::vector<Person>& people, double seconds, const Affine& now_from_before);

 private:
  struct Link {
    Person person;
    Point velocity;
  };

  std::vector<Link> links_;
  uint64_t last_chain_ = 0;
};

// Moves the box as far as the joints have moved since `before`. False if the pose no longer shows that
// person.
bool follow_joints(Person& person, const Pose& before);

}  // namespace followspot
