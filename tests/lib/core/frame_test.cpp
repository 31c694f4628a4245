#include "core/frame_codec.hpp"
#include "core/timestamps.hpp"
#include "testing/harness.hpp"
#include "testing/synthetic.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;

Frame full_frame() {
  Frame frame = synthetic_scene()[7];
  extend_poses(frame, JointLayout::standard("halpe"));
  frame.stamp.timecode = "10:00:00:07";
  frame.people[0].name = "Zoë";
  frame.people[0].heatmaps = std::make_shared<Heatmaps>(2, 3, std::vector<float>(coco_joint_count * 6, 0.5F));
  return frame;
}

Frame decode(std::span<const uint8_t> bytes) { return decode_frame(bytes); }

TEST(FrameCodec, KeepsEverything) {
  const Frame frame = full_frame(), copy = decode(encode_frame(frame));
  EXPECT_EQ(encode_frame(copy), encode_frame(frame));
  EXPECT_EQ(copy.layout.standard_name(), "halpe");
  EXPECT_EQ(copy.people[0].name, "Zoë");
  EXPECT_EQ(copy.people[2].pose, frame.people[2].pose);
  EXPECT_EQ(*copy.people[1].embedding, *frame.people[1].embedding);
}

TEST(FrameCodec, DamagedBytesGiveAValidFrameOrAnError) {
  const std::vector<uint8_t> good = encode_frame(full_frame());
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<uint8_t> bytes = good;
    for (int i = 0; i < 3; ++i) bytes[random() % bytes.size()] = uint8_t(random());
    try {
      const Frame frame = decode(bytes);
      EXPECT_NO_THROW(validate(frame));
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
  for (size_t size = 0; size < good.size(); size += 13)
    EXPECT_ERROR(decode({good.data(), size}), "cut short");
}

TEST(Frame, ValidationNamesTheBadValue) {
  Frame frame = full_frame();
  frame.people[1].box.x = NAN;
  EXPECT_ERROR(validate(frame), "a box's position is nan");
  frame.people.assign(max_people + 1, {});
  EXPECT_ERROR(validate(frame), "the limit is 2000");
}

TEST(Timestamps, OneThatIsMissingOrDoesNotRiseFollowsTheLast) {
  EXPECT_EQ(repaired_time(1s, 3s, 40ms), 3s);
  for (const std::optional<Time> bad : {std::optional<Time>(), {1s}, {0s}})
    EXPECT_EQ(repaired_time(1s, bad, 40ms), 1040ms);
  EXPECT_EQ(repaired_time({}, 3s, 40ms), 3s);
  EXPECT_EQ(repaired_time({}, {}, 40ms), 0s);
}

TEST(Timeline, RisesThroughRepeatedAndBackwardTimestamps) {
  Timeline timeline;
  EXPECT_DOUBLE_EQ(timeline.advance(5s), 0);
  EXPECT_DOUBLE_EQ(timeline.advance(5100ms), 0.1);
  EXPECT_DOUBLE_EQ(timeline.advance(5100ms), 0.2);
  EXPECT_DOUBLE_EQ(timeline.advance(1s), 0.3);
  EXPECT_DOUBLE_EQ(timeline.advance(1200ms), 0.5);
}

}  // namespace
}  // namespace followspot
