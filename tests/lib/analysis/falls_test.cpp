#include <numbers>

#include "analysis/event_detector.hpp"
#include "testing/harness.hpp"
#include "testing/synthetic.hpp"

namespace followspot {
namespace {

// Shapes of one person who is 300 tall, and stands at (500, 800).
using Shape = std::function<Pose(float progress)>;

Pose standing() { return walking_pose({450, 500, 100, 300}); }

// Turns the joints that are above the pivot, a right angle at most.
Pose turned(Point pivot, float share) {
  const float angle = share * std::numbers::pi_v<float> / 2, c = std::cos(angle), s = std::sin(angle);
  const Affine turn =
      Affine::translation(pivot) * Affine{c, -s, 0, s, c, 0} * Affine::translation(pivot * -1);
  Pose pose = standing();
  for (Joint& joint : pose) {
    if (joint.y < pivot.y) joint = {turn(joint.point()).x, turn(joint.point()).y, joint.confidence};
  }
  return pose;
}

Pose toppling(float progress) { return turned({500, 800}, progress); }
Pose rising(float progress) { return toppling(1 - progress); }
Pose lying(float /*progress*/) { return toppling(1); }
Pose upright(float /*progress*/) { return standing(); }
Pose bending(float progress) { return turned({500, standing()[joint::left_hip].y - 1}, progress); }

Pose sitting_on_floor(float progress) {
  Pose pose = standing();
  for (Joint& joint : pose) {
    const float below_floor = std::max(0.F, (joint.y += 160 * progress) - 800);
    joint = {joint.x + below_floor, joint.y - below_floor, joint.confidence};
  }
  return pose;
}

class Falls : public testing::TestWithParam<int> {
 protected:
  // An empty shape is nobody.
  void act(double seconds, const Shape& shape, uint64_t id = 1) {
    const int frames = int(std::ceil(seconds * GetParam()));
    for (int i = 1; i <= frames; ++i, ++number_) {
      Frame frame{.stamp = {number_, from_seconds(double(number_) / GetParam())}};
      frame.set_size(1000, 1000);
      if (shape) {
        const Pose pose = shape(float(i) / float(frames));
        const Box box = grown(extent(pose, [](const Joint&) { return true; }), 10);
        frame.people.push_back({{box, 1, pose}, {id}});
      }
      detector_.add(frame);
    }
  }

  std::string story() {
    std::string text;
    for (const Event& event : events_ = detector_.take_events())
      text += name_of(event.type) + std::string(" ");
    return text;
  }

  EventDetector detector_{""};
  int64_t number_ = 0;
  std::vector<Event> events_;
};

TEST_P(Falls, AFallIsReportedOnceAndThenTheRise) {
  for (int time = 0; time < 2; ++time) {
    act(1, upright);
    act(0.8, toppling);
    act(1.5, lying);
    EXPECT_EQ(story(), "fall ");
    act(7, lying);
    act(2, rising);
    act(1, upright);
    ASSERT_EQ(story(), "rise ");
    EXPECT_NEAR(*events_[0].seconds, 10, 0.5);
  }
}

TEST_P(Falls, SittingBendingAndLyingDownSlowlyAreNone) {
  for (const auto& [seconds, shape] :
       {std::pair(0.6, Shape(sitting_on_floor)), {0.6, bending}, {3.5, toppling}}) {
    act(1, upright);
    act(seconds, shape);
    act(3, [&](float) { return shape(1); });
    detector_.end_all();
    EXPECT_EQ(story(), "") << seconds;
  }
}

TEST_P(Falls, SomeoneWhoIsUpAgainAtOnceHasNotFallen) {
  act(1, upright);
  act(0.6, toppling);
  act(0.2, rising);
  act(2, upright);
  EXPECT_EQ(story(), "");
}

TEST_P(Falls, SomeoneWhoIsLostOnTheFloorHasFallenAndMayStillRise) {
  act(1, upright);
  act(0.8, toppling);
  act(20, nullptr);
  EXPECT_EQ(story(), "fall ");
  act(1, upright, 2);
  act(1, upright, 1);
  EXPECT_EQ(story(), "rise ");
}

TEST_P(Falls, TheyCanBeTurnedOff) {
  detector_ = EventDetector("", false);
  act(1, upright);
  act(0.8, toppling);
  act(2, lying);
  EXPECT_EQ(story(), "");
}

INSTANTIATE_TEST_SUITE_P(FramesASecond, Falls, testing::Values(5, 30));

}  // namespace
}  // namespace followspot
