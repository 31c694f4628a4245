#include "testing/synthetic.hpp"

#include <algorithm>
#include <utility>

namespace followspot {
namespace {

std::shared_ptr<const Embedding> perturbed(Embedding embedding, float spread, std::mt19937& random) {
  std::normal_distribution<float> normal(0, spread / std::sqrt(float(embedding.size())));
  for (float& value : embedding) value += normal(random);
  return unit_embedding(embedding);
}

// Folds a straight walk back and forth into 0 to `room`.
float bounce(float position, float room) { return std::abs(std::remainder(position, 2 * room)); }

}  // namespace

Pose walking_pose(const Box& box, float stride) {
  // The left side: distance from the middle in widths, depth in heights, and swing.
  static constexpr std::array<std::array<float, 3>, 9> left{{{0, .07, 0},
                                                             {.05, .055, 0},
                                                             {.11, .065, 0},
                                                             {.26, .19, 0},
                                                             {.34, .35, -.05},
                                                             {.36, .49, -.1},
                                                             {.16, .52, 0},
                                                             {.17, .74, .08},
                                                             {.18, .95, .16}}};
  Pose pose;
  for (int i = 0; i < coco_joint_count; ++i) {
    const auto [out, down, swing] = left[(i + 1) / 2];
    const float side = i % 2 ? 1 : -1;
    pose[i] = {box.x + box.width * (0.5F + side * (out + swing * std::sin(stride))),
               box.y + box.height * down, 0.9F};
  }
  return pose;
}

Person person_at(const Box& box, uint64_t id) {
  return {{.box = box, .score = 0.9F, .pose = walking_pose(box)}, {.id = id}};
}

std::vector<Frame> synthetic_scene(const SceneOptions& options) {
  std::vector<Frame> frames(size_t(std::lround(options.seconds * options.rate)));
  for (int i = 0; i < std::ssize(frames); ++i) {
    frames[i].stream = "synthetic";
    frames[i].stamp = {.number = i, .time = from_seconds(i / options.rate)};
    frames[i].set_size(options.width, options.height);
    if (options.embeddings) frames[i].embedding_model = "synthetic";
  }

  std::mt19937 random(options.seed);
  std::uniform_real_distribution<float> unit(0, 1);
  for (int id = 1; id <= options.people; ++id) {
    const float height = options.person_height * (0.8F + 0.4F * unit(random)), width = 0.4F * height;
    const Point room{options.width - width, options.height - height};
    const Point start{room.x * unit(random), room.y * unit(random)};
    const Point velocity{height * 1.4F * (unit(random) - 0.5F), height * 0.2F * (unit(random) - 0.5F)};
    const auto look = options.embeddings ? perturbed(Embedding(128), 1, random) : nullptr;
    for (Frame& frame : frames) {
      const auto time = float(to_seconds(frame.stamp.time));
      const Point at = start + velocity * time;
      Person person = person_at({bounce(at.x, room.x), bounce(at.y, room.y), width, height}, id);
      person.pose = options.poses ? std::optional(walking_pose(person.box, 6 * time + id)) : std::nullopt;
      person.embedding = look;
      frame.people.push_back(std::move(person));
    }
  }
  return frames;
}

void extend_poses(Frame& frame, const JointLayout& layout) {
  frame.layout = layout;
  for (Person& person : frame.people) {
    if (!person.pose) continue;
    Pose& pose = *person.pose;
    pose.resize(layout.size());
    for (int i = coco_joint_count; i < layout.size(); ++i) {
      pose[i] = pose[layout.anchor(i)];
      pose[i].y += float(i) / 8;
    }
  }
}

std::vector<Frame> as_detected(std::vector<Frame> truth, const NoiseOptions& noise) {
  std::mt19937 random(noise.seed);
  std::normal_distribution<float> normal;
  std::bernoulli_distribution missed(noise.miss_chance);
  for (Frame& frame : truth) {
    std::erase_if(frame.people, [&](const Person&) { return missed(random); });
    std::ranges::shuffle(frame.people, random);
    for (Person& person : frame.people) {
      const auto shake = [&, size = noise.jitter * person.box.height](float& value) {
        value += size * normal(random);
      };
      for (float* side : {&person.box.x, &person.box.y, &person.box.width, &person.box.height}) shake(*side);
      if (person.pose) {
        for (Joint& joint : *person.pose) shake(joint.x), shake(joint.y);
      }
      if (person.embedding) person.embedding = perturbed(*person.embedding, 0.4F, random);
      person.name = std::to_string(std::exchange(person.id, 0));
    }
  }
  return truth;
}

}  // namespace followspot
