#include "core/head.hpp"

namespace followspot {

HeadPlace head_of(const Detection& person) {
  const Box& box = person.box;
  HeadPlace head{.size = 0.15F * box.longer_side()};
  head.centre = {box.centre().x, box.y + std::min(head.size, box.height) / 2};
  if (!person.pose) return head;

  const auto joints = person.pose->coco().first<joint::right_ear + 1>();
  Point sum;
  float weights = 0;
  for (const Joint& joint : joints) {
    const float weight = std::clamp(joint.confidence, 0.F, 1.F);
    sum = sum + joint.point() * weight;
    weights += weight;
    head.confidence = std::max(head.confidence, weight);
  }
  if (weights < 1e-3F) return head;
  head.centre = sum * (1 / weights);

  // Each measure shrinks in some view, as the shoulders do from the side, so the largest counts.
  const auto measure = [&](Point a, Point b, float heads) {
    head.size = std::max(head.size, heads * length(a - b));
  };
  for (const Joint& a : joints) {
    for (const Joint& b : joints) {
      if (a.visible() && b.visible()) measure(a.point(), b.point(), 1.5F);
    }
  }
  const Joint &left = (*person.pose)[joint::left_shoulder], &right = (*person.pose)[joint::right_shoulder];
  if (left.visible() && right.visible()) {
    measure(left.point(), right.point(), 0.6F);
    measure((left.point() + right.point()) * 0.5F, head.centre, 1);
  }
  return head;
}

}  // namespace followspot
