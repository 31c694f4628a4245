#pragma once

#include <random>
#include <vector>

#include "core/frame.hpp"

// The one source of made-up scenes: known truth, and noise as a separate step.
namespace followspot {

// Someone who faces the camera and fills `box`. `stride` swings the limbs, in radians of a walking cycle.
Pose walking_pose(const Box& box, float stride = 0);

Person person_at(const Box& box, uint64_t id = 0);

struct SceneOptions {
  int people = 3;
  double seconds = 3, rate = 30;
  int width = 1280, height = 720;
  float person_height = 200;
  bool poses = true, embeddings = true;
  unsigned seed = 1;
};

// People who walk in straight lines at their own speeds and turn back at the edges. Ids count from 1.
std::vector<Frame> synthetic_scene(const SceneOptions& options = {});

// Adds the layout's extra joints to every pose, each a little further below its anchor than the last.
void extend_poses(Frame& frame, const JointLayout& layout);

struct NoiseOptions {
  float jitter = 0.01F;  // of a box's height
  float miss_chance = 0;
  unsigned seed = 1;
};

// What a detector would make of the truth: no ids, and people in any order. A person's true id stays as
// `name`.
std::vector<Frame> as_detected(std::vector<Frame> truth, const NoiseOptions& noise = {});

}  // namespace followspot
