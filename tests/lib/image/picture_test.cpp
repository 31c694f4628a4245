#include <random>

#include "image/sampler.hpp"
#include "support/mapped_picture.hpp"
#include "testing/harness.hpp"

namespace followspot {
namespace {

// Grey, with the value x + 10 y.
struct Ramp {
  std::vector<uint8_t> bytes = std::vector<uint8_t>(64);
  Picture picture = Picture::packed(bytes.data(), 8, 8, 8, 1);
  Ramp() {
    for (int i = 0; i < 64; ++i) bytes[i] = uint8_t(i % 8 + i / 8 * 10);
  }
};

std::vector<float> brightness(const View& view, const Box& region, int width, int height) {
  std::vector<float> plane(width * height);
  sample_brightness(view, region, width, height, plane);
  return plane;
}

auto are_near(const std::vector<float>& values, float tolerance = 1e-3F) {
  return testing::Pointwise(testing::FloatNear(tolerance), values);
}

TEST(Sampler, ShrinksByAreaAndEnlargesLinearly) {
  const Ramp ramp;
  EXPECT_THAT(brightness(ramp.picture, {0, 0, 8, 8}, 2, 2), are_near({16.5, 20.5, 56.5, 60.5}));
  EXPECT_THAT(brightness(ramp.picture, {2, 0, 1, 1}, 2, 1), are_near({1.75, 2.25}));
}

TEST(Sampler, SeesATurnedPictureUpright) {
  const Ramp ramp;
  const View turned(ramp.picture, {0, -1, 8, 1, 0, 0});
  EXPECT_THAT(brightness(turned, {0, 0, 8, 8}, 2, 2), are_near({56.5, 16.5, 60.5, 20.5}));
}

TEST(Sampler, PadsBeyondTheEdgeAndNormalises) {
  std::array<uint8_t, 3> pixel{10, 20, 30};
  std::vector<float> planes(6);
  sample_colour(Picture::packed(pixel.data(), 1, 1, 3), {0, 0, 2, 1}, 2, 1,
                {.bgr = true, .mean = {0, 10, 0}, .deviation = {1, 2, 1}, .padding = 114}, planes);
  EXPECT_THAT(planes, are_near({30, 114, 5, 52, 10, 114}));
}

TEST(Picture, EveryFormatReadsAsGStreamerConvertsIt) {
  const auto caps = picture_caps();
  const GValue* formats = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  for (guint i = 0; i < gst_value_list_get_size(formats); ++i) {
    const std::string format = g_value_get_string(gst_value_list_get_value(formats, i));
    SCOPED_TRACE(format);
    const Harness harness("videoconvert dither=none ! capsfilter caps=video/x-raw,format=" + format,
                          "video/x-raw,format=RGBx,width=50,height=21,framerate=30/1");
    auto input = harness.buffer_with({});
    const std::array<uint8_t, 4> orange{200, 120, 40, 255};
    for (int pixel = 0; pixel < 50 * 21; ++pixel) gst_buffer_fill(input.get(), 4 * pixel, orange.data(), 4);
    harness.push(std::move(input));

    GstVideoInfo info;
    gst_video_info_from_caps(&info, adopt(gst_pad_get_current_caps(harness.get()->sinkpad)).get());
    const auto output = harness.pull();
    const MappedPicture picture(output.get(), info, GST_MAP_READ);
    std::vector<float> colour(3);
    sample_colour(*picture, {3, 3, 47, 18}, 1, 1, {}, colour);
    if (picture->model == ColourModel::grey) {
      EXPECT_THAT(colour, are_near({133, 133, 133}, 5));
    } else {
      EXPECT_THAT(colour, are_near({200, 120, 40}, 3));
    }
  }
}

TEST(Picture, AnyRunOfV210ChangesItsOwnSamplesOnly) {
  constexpr int width = 48;
  std::array<uint32_t, width / 6 * 4> words{};
  Picture picture{.width = width, .height = 1, .packing = Packing::v210, .depth = 10};
  for (int i = 0; i < 3; ++i) picture.components[i] = {reinterpret_cast<uint8_t*>(words.data()), 0, 0, i > 0};

  std::array<uint32_t, 2 * width> expected{};  // U Y V Y
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int component = trial % 3, x = int(random() % picture.width_of(component));
    std::vector<float> run(random() % (picture.width_of(component) - x + 1)), back(run.size());
    for (int at = x; float& sample : run) {
      sample = float(expected[component == 0 ? 2 * at + 1 : 4 * at + 2 * component - 2] = random() % 1024);
      ++at;
    }
    picture.write(component, x, 0, run);
    picture.read(component, x, 0, back);
    ASSERT_EQ(back, run);
    for (size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(words[i / 3] >> (i % 3 * 10) & 1023, expected[i]);
  }
}

}  // namespace
}  // namespace followspot
