#include "tracking/deepsort/body_graph.hpp"

namespace followspot {

int parent_of(int node) {
  const bool on_trunk = node <= node_of(joint::right_shoulder) || node == node_of(joint::left_hip) ||
                        node == node_of(joint::right_hip);
  return on_trunk ? neck_node : node - 2;  // left and right alternate down each limb
}

std::optional<Body> body_of(const Pose& pose, const Box& box) {
  constexpr int fewest_joints = 4;
  const float unit = std::max(box.longer_side(), 1.F);
  Body body{};
  int present = 0, shoulders = 0;
  for (int i = joint::left_shoulder; i < coco_joint_count; ++i) {
    // Even a doubtful joint is kept: a network's guess is steadier than a joint that comes and goes.
    if (pose[i].confidence <= 0) continue;
    body[node_of(i)] = (pose[i].point() - box.centre()) * (1 / unit);
    ++present;
    shoulders += i <= joint::right_shoulder;
  }
  if (present < fewest_joints) return std::nullopt;
  body[neck_node] = (body[node_of(joint::left_shoulder)] + body[node_of(joint::right_shoulder)]) *
                    (1.F / std::max(shoulders, 1));
  return body;
}

}  // namespace followspot
