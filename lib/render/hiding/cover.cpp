#include "render/hiding/cover.hpp"

#include "core/head.hpp"
#include "core/pose.hpp"

namespace followspot {
namespace {

constexpr float trusted_confidence = 0.4F;  // below it, the head may be elsewhere than its joints say

// Anywhere that the head could be in a box: the top of someone who stands, and more as the box gets squarer,
// up to all of a close-up or of someone who lies.
Cover top_of(const Box& box) {
  const float aspect = box.width / std::max(box.height, 1e-3F);
  const float height = box.height * std::clamp(0.75F * aspect * aspect, 0.3F, 1.F);
  return {{box.x - 0.05F * box.width, box.y - 0.1F * height, 1.1F * box.width, 1.1F * height},
          0.25F * std::min(box.width, height)};
}

// With room for hair, and for the error of the joints.
Cover around(const HeadPlace& head) {
  const float radius = 0.75F * head.size * (1 + std::max(0.7F - head.confidence, 0.F));
  return {Box::around(head.centre, 2 * radius, 2 * radius), radius};
}

Cover face_cover(const Detection& person) {
  const HeadPlace head = head_of(person);
  if (head.confidence >= trusted_confidence) return around(head);
  return head.confidence > 0.1F ? hull(around(head), top_of(person.box)) : top_of(person.box);
}

Cover body_cover(const Detection& person) {
  Box body = person.box;
  if (person.pose)
    body = hull(body, extent(*person.pose, [](const Joint& joint) { return joint.visible(); }));
  if (const HeadPlace head = head_of(person); head.confidence >= trusted_confidence)
    body = hull(body, head.box());
  return Cover{body}.widened(0.06F * body.longer_side());
}

}  // namespace

Cover cover_of(const Detection& person, BodyPart part) {
  return part == BodyPart::faces ? face_cover(person) : body_cover(person);
}

bool is_second_box(const Detection& box, const Detection& person) {
  if (box.pose || !person.pose) return false;
  if (iou(box.box, person.box) < 0.45F && nesting(box.box, person.box) < 0.8F) return false;
  const HeadPlace head = head_of(person);
  return head.confidence >= trusted_confidence && top_of(box.box).box.contains(head.centre);
}

}  // namespace followspot
