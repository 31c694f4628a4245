#include <format>

#include "io/track_file.hpp"
#include "testing/harness.hpp"
#include "testing/synthetic.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Files : public testing::Test {
 protected:
  std::string at(const char* element, const std::string& name) const {
    return std::format("{} location=\"{}\"", element, folder_ / name);
  }

  static GstEvent* quarter_turn() {
    return gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr));
  }

  ScratchFolder folder_;
  const Frame one_{.people = {person_at({100, 200, 50, 20}, 1)}};
};

TEST_F(Files, ExportPassesVideoOnAndReplacesAnEarlierFileAtTheEnd) {
  const std::string path = folder_.write("a b!.jsonl", "earlier");
  const Harness harness(at("poseexport", "a b!.jsonl"));
  const std::vector<Frame> scene = synthetic_scene({.seconds = 0.2});
  for (const Frame& frame : scene) ASSERT_EQ(harness.push(frame), GST_FLOW_OK);
  EXPECT_EQ(harness.pull_frames().size(), scene.size());
  EXPECT_EQ(read_file(path), "earlier");
  harness.push(gst_event_new_eos());
  const std::vector<Frame> read = read_tracks(path);
  ASSERT_EQ(read.size(), scene.size());
  EXPECT_EQ(read.back().stamp.time, scene.back().stamp.time);
  EXPECT_FALSE(read.back().stamp.utc);
}

// A source ends its stream after any error, and an application may be slow to stop the pipeline.
TEST_F(Files, AFailedExportLeavesAnEarlierFileAsItWas) {
  for (const char* chain : {"identity error-after=3 ! poseexport name=export",
                            "poseexport name=export ! identity error-after=3"}) {
    const std::string path = folder_.write("a.jsonl", "earlier");
    const auto pipeline =
        share(gst_parse_launch(std::format("videotestsrc ! {} ! fakesink", chain).c_str(), nullptr));
    g_object_set(adopt(gst_bin_get_by_name(GST_BIN(pipeline.get()), "export")).get(), "location",
                 path.c_str(), nullptr);
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    EXPECT_TRUE(
        adopt(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), 60 * GST_SECOND, GST_MESSAGE_EOS)));
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    EXPECT_EQ(read_file(path), "earlier") << chain;
    EXPECT_THAT(read_tracks(folder_ / "a.partial.jsonl"), testing::SizeIs(testing::Ge(2)));
    std::filesystem::remove(folder_ / "a.partial.jsonl");
  }
}

TEST_F(Files, ALiveExportHasTheTimeOfDayAndOverwritesNothing) {
  const std::string path = folder_.write("a.jsonl", "earlier");
  EXPECT_EQ(play("videotestsrc is-live=true num-buffers=3 ! " + at("poseexport", "a.jsonl") + " ! fakesink"),
            "");
  EXPECT_EQ(read_file(path), "earlier");
  const std::vector<Frame> read = read_tracks(folder_ / "a_2.jsonl");
  ASSERT_EQ(read.size(), 3);
  EXPECT_LT(abs(read[0].stamp.utc.value() - std::chrono::system_clock::now()), 10min);
}

TEST_F(Files, FaultsAreErrorsOnTheBus) {
  const auto error = [](const std::string& element) {
    return play("videotestsrc num-buffers=1 ! " + element + " ! fakesink");
  };
  std::filesystem::create_symlink("/dev/full", folder_ / "full.jsonl");
  EXPECT_THAT(error(at("poseexport", "full.jsonl")), HasSubstr("No space left"));
  EXPECT_THAT(error("poseexport"), HasSubstr("needs a location"));
  EXPECT_THAT(error(at("poseexport", "a.xml")), HasSubstr("must end in"));
  EXPECT_THAT(error("poseimport"), HasSubstr("needs a location"));
  EXPECT_THAT(error(at("poseimport", "none.csv")), HasSubstr("No such file"));

  const Harness harness(at("poseexport", "a.txt"));
  EXPECT_EQ(harness.push(Frame{.people = {{.box = {NAN, 0, 1, 1}}}}), GST_FLOW_ERROR);
  EXPECT_THAT(harness.error(), HasSubstr("nan"));
}

TEST_F(Files, FilesHoldTheUprightPicture) {
  const Harness exporter(at("poseexport", "a.jsonl"));
  exporter.push(quarter_turn());
  exporter.push(one_);
  const Frame stored = read_tracks(folder_ / "a.jsonl").at(0);
  EXPECT_EQ(stored.width, 720);
  EXPECT_EQ(stored.people.at(0).box, (Box{500, 100, 20, 50}));

  const Harness importer(at("poseimport", "a.jsonl"));
  importer.push(quarter_turn());
  importer.push(Frame{});
  const Frame back = importer.pull_frames().at(0);
  EXPECT_EQ(back.people.at(0).box, one_.people[0].box);
  EXPECT_EQ(back.viewport, (Box{0, 0, 1280, 720}));
}

TEST_F(Files, AMosaicKeepsItsStreamsApart) {
  for (const char* name : {"a.jsonl", "a.csv"}) {
    const Harness exporter(at("poseexport", name));
    auto buffer = exporter.buffer_with({.stream = "left", .people = one_.people});
    add_frame(buffer.get(), {.stream = "right", .people = one_.people});
    exporter.push(std::move(buffer));

    const Harness importer(at("poseimport", name));
    importer.push(Frame{});
    EXPECT_THAT(importer.pull_frames(),
                testing::UnorderedElementsAre(testing::Field(&Frame::stream, "left"),
                                              testing::Field(&Frame::stream, "right")));
  }
}

TEST_F(Files, ImportMatchesByNumberAndRescales) {
  folder_.write("a.csv", "frame,id,x,y,width,height,picture_width,picture_height\n1,4,10,20,30,40,640,360\n");
  const Harness harness(at("poseimport", "a.csv") + " stream-id=cam");
  for (int i = 0; i < 3; ++i) harness.push(one_);
  const std::vector<Frame> frames = harness.pull_frames();
  ASSERT_EQ(frames.size(), 3);
  EXPECT_TRUE(frames[0].people.empty());
  EXPECT_EQ(frames[1].people.at(0).box, (Box{20, 40, 60, 80}));
  EXPECT_EQ(frames[1].stream, "cam");
  EXPECT_TRUE(frames[2].people.empty());
  EXPECT_EQ(frames[2].run, frames[1].run);
}

TEST_F(Files, ImportFollowsSeeks) {
  std::string rows;
  for (int frame = 1; frame <= 100; ++frame) rows += std::format("{0},{0},0,0,5,5\n", frame);
  folder_.write("a.txt", rows);
  const Harness harness(at("poseimport", "a.txt"));
  harness.push(Frame{});
  for (const Time time : {2010ms, 1000ms}) {
    harness.push(gst_event_new_flush_start());
    harness.push(gst_event_new_flush_stop(TRUE));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.start = segment.time = time.count();
    harness.push(gst_event_new_segment(&segment));
    for (const Time after : {0ms, 33ms}) harness.push(Frame{.stamp = {.time = time + after}});
  }
  std::vector<uint64_t> ids;
  for (const Frame& frame : harness.pull_frames()) ids.push_back(frame.people.at(0).id);
  EXPECT_THAT(ids, testing::ElementsAre(1, 61, 62, 31, 32));
  harness.push(gst_event_new_eos());
  EXPECT_TRUE(harness.pop_message(GST_MESSAGE_WARNING));
}

}  // namespace
}  // namespace followspot
