// What holds for every filter.
#include "support/guard.hpp"
#include "testing/harness.hpp"
#include "testing/synthetic.hpp"

namespace followspot {
namespace {

class EachFilter : public testing::TestWithParam<const char*> {
 protected:
  const Harness harness_{GetParam(), "video/x-raw,format=I420,width=160,height=120,framerate=30/1"};
  const Owned<GstElement> element_ = harness_.find(GetParam());
  const std::vector<Frame> scene_ =
      synthetic_scene({.people = 2, .seconds = 10, .width = 160, .height = 120, .person_height = 60});
};

INSTANTIATE_TEST_SUITE_P(, EachFilter,
                         testing::Values("posedetect", "gatedtrack", "skeletontrack", "poseoverlay"),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(EachFilter, KnowsItsPosition) {
  for (const Frame& frame : std::span(scene_).first(3)) harness_.push(frame);
  gint64 position = 0;
  ASSERT_TRUE(gst_element_query_position(element_.get(), GST_FORMAT_TIME, &position));
  EXPECT_NEAR(double(position), 100 * GST_MSECOND, 2);
}

// A pipeline stops from its sinks upwards, so upstream may still be asking.
TEST_P(EachFilter, RefusesSerialisedQueriesOnceStopped) {
  const auto element = adopt(GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(GetParam(), nullptr))));
  const auto pad = adopt(gst_element_get_static_pad(element.get(), "sink"));
  for (GstQuery* query : {gst_query_new_allocation(nullptr, TRUE), gst_query_new_drain()}) {
    EXPECT_FALSE(gst_pad_query(pad.get(), query));
    gst_query_unref(query);
  }
}

std::vector<std::string> extremes_of(const GParamSpec* spec) {
  const auto ends = [](const auto* range) {
    return std::vector{std::to_string(range->maximum), std::to_string(range->minimum)};
  };
  if (G_IS_PARAM_SPEC_INT(spec)) return ends(G_PARAM_SPEC_INT(spec));
  if (G_IS_PARAM_SPEC_UINT(spec)) return ends(G_PARAM_SPEC_UINT(spec));
  if (G_IS_PARAM_SPEC_UINT64(spec)) return ends(G_PARAM_SPEC_UINT64(spec));
  if (G_IS_PARAM_SPEC_FLOAT(spec)) return ends(G_PARAM_SPEC_FLOAT(spec));
  if (G_IS_PARAM_SPEC_STRING(spec)) return {"1,2", "=;,:", "Sans 999999", "1e38,0 0,-1e38 0,0", "1=é"};
  return {"0", "1"};
}

TEST_P(EachFilter, NoLivePropertyEndsTheStream) {
  guint count = 0;
  GParamSpec** specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(element_.get()), &count);
  auto frame = scene_.begin();
  for (const GParamSpec* spec : std::span(specs, count)) {
    if (!(spec->flags & GST_PARAM_MUTABLE_PLAYING)) continue;
    for (const std::string& value : extremes_of(spec)) {
      gst_util_set_object_arg(G_OBJECT(element_.get()), spec->name, value.c_str());
      EXPECT_EQ(harness_.push(*frame++), GST_FLOW_OK)
          << spec->name << '=' << value << ": " << harness_.error();
    }
  }
  g_free(static_cast<gpointer>(specs));
  EXPECT_GT(frame - scene_.begin(), 10);
}

TEST(Guard, TurnsAnyExceptionIntoAnError) {
  const Harness harness("identity");
  EXPECT_EQ(guard(harness.get()->element, -1, []() -> int { throw 7; }), -1);
  EXPECT_THAT(harness.error(), testing::HasSubstr("unknown type"));
}

}  // namespace
}  // namespace followspot
