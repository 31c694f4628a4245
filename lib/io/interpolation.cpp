#include "io/interpolation.hpp"

namespace followspot {
namespace {

const Person* find_id(const Frame& frame, uint64_t id) {
  const auto found = std::ranges::find(frame.people, id, &Person::id);
  return id == 0 || found == frame.people.end() ? nullptr : &*found;
}

// The place of a joint that is not seen means nothing, so it pulls no other towards it.
Pose interpolate(const Pose& before, const Pose& after, float share) {
  Pose pose = lerp(before, after, share);
  for (int i = 0; i < pose.size(); ++i) {
    if (!before[i].visible() || !after[i].visible()) pose[i] = (share < 0.5F ? before : after)[i];
  }
  return pose;
}

}  // namespace

Frame interpolate(const Frame& before, const Frame& after, float share) {
  // The new shot waits for the frame that announces the cut.
  const bool continues = !after.cut && before.run == after.run && before.viewport == after.viewport &&
                         before.layout == after.layout;
  Frame frame = continues && share >= 0.5F ? after : before;
  frame.state = FrameState::skipped;
  frame.cut = false;
  frame.now_from_before = {};
  for (Person& person : frame.people) {
    person.predicted = true;
    const Person *from = find_id(before, person.id), *to = find_id(after, person.id);
    if (!continues || !from || !to) continue;
    person.box = lerp(from->box, to->box, share);
    if (from->pose && to->pose) person.pose = interpolate(*from->pose, *to->pose, share);
  }
  return frame;
}

void absorb(Frame& frame, const Frame& dropped) {
  frame.cut |= dropped.cut;
  frame.now_from_before = frame.now_from_before * dropped.now_from_before;
}

}  // namespace followspot
