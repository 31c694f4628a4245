#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "followspot/geometry.hpp"

namespace [[gnu::visibility("default")]] followspot {

// COCO's joints, in COCO's order. Left and right are the person's own.
namespace joint {
enum Index : int {
  nose,
  left_eye,
  right_eye,
  left_ear,
  right_ear,
  left_shoulder,
  right_shoulder,
  left_elbow,
  right_elbow,
  left_wrist,
  right_wrist,
  left_hip,
  right_hip,
  left_knee,
  right_knee,
  left_ankle,
  right_ankle,
};
}  // namespace joint

inline constexpr int coco_joint_count = 17;

// Below this confidence a joint counts as not seen.
inline constexpr float visible_confidence = 0.3F;

struct Joint {
  float x = 0, y = 0, confidence = 0;

  Point point() const { return {x, y}; }
  bool visible() const { return confidence >= visible_confidence; }
  bool operator==(const Joint&) const = default;
};

// One person's joints, in the order of a JointLayout: COCO's, and then any others.
class Pose {
 public:
  Pose() : Pose(coco_joint_count) {}
  explicit Pose(int size) : joints_(size) {}

  int size() const { return int(joints_.size()); }
  // Joints that are added have no confidence.
  void resize(int size) { joints_.resize(size); }

  Joint& operator[](int index) { return joints_[index]; }
  const Joint& operator[](int index) const { return joints_[index]; }
  auto begin() { return joints_.begin(); }
  auto begin() const { return joints_.begin(); }
  auto end() { return joints_.end(); }
  auto end() const { return joints_.end(); }
  const Joint* data() const { return joints_.data(); }

  // The joints that every layout has. Trackers read only these.
  std::span<const Joint, coco_joint_count> coco() const {
    return std::span(joints_).first<coco_joint_count>();
  }

  bool operator==(const Pose&) const = default;

 private:
  std::vector<Joint> joints_;
};

// The joints that a pose network gives. Every layout begins with COCO's. Copies are cheap.
class JointLayout {
 public:
  using Limb = std::pair<int, int>;
  using NamedLimbs = std::vector<std::pair<std::string, std::string>>;

  static constexpr int max_size = 512;

  // COCO's joints alone.
  JointLayout() = default;
  // COCO's and `extra_joints`, whose names tell their sides: left_heel is opposite right_heel. `extra_limbs`
  // are pairs of names, each with at least one extra joint. Throws if a name is malformed, repeated or
  // unknown.
  JointLayout(std::vector<std::string> extra_joints, const NamedLimbs& extra_limbs);
  // "coco" (17 joints), "halpe" (26) or "wholebody" (133). Throws for any other.
  static JointLayout standard(std::string_view name);
  // The standard layout that has these extra joints, or else one without extra limbs.
  static JointLayout from_names(std::vector<std::string> extra_joints);
  // Names become the headings of columns, so they keep to lower-case letters, digits and underscores.
  static bool is_valid_name(std::string_view name);

  // What standard() calls this layout. Empty for any other.
  std::string_view standard_name() const;
  int size() const;
  const char* name(int joint) const;
  // The same joint on the other side of the body, or itself if it is in the middle.
  int opposite(int joint) const;
  // The COCO joint that this one moves with: the nearest along the limbs, or else the nose.
  int anchor(int joint) const;
  std::span<const Limb> extra_limbs() const;

  // What the constructor would take to make this layout.
  std::vector<std::string> extra_joints() const;
  NamedLimbs extra_limb_names() const;

  bool operator==(const JointLayout& other) const;

 private:
  struct Extras;

  std::shared_ptr<const Extras> extras_;  // null for COCO's
};

}  // namespace followspot
