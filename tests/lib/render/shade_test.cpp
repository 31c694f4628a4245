// A shade takes a short cut where it is flat, and a large picture takes two threads. Neither may show.
#include "render/rasteriser.hpp"
#include "testing/pictures.hpp"

namespace followspot {
namespace {

// The largest difference that the short cut makes. An unseen layer beneath the shade rules it out.
float effect_of_short_cut(const std::string& caps, const Box& clip, const Box& pool, Alpha alpha) {
  const Harness harness("identity", caps);
  const Layer shade{Shade{{{pool}}, {0.1F, 0.3F, 0.7F, 0.6F}}, clip};
  const Layer unseen{Shade{{}, {0, 0, 0, 0}}, {0, 0, 8, 1e4F}};
  std::mt19937 random(1);
  const auto fast = painted_buffer(harness, {}, [&](int component, Point at) {
    // Alpha is clear, half, opaque and uneven in turn.
    const int band = int(at.y) / cell_height % 4;
    return component == 3 && band < 3 ? float(band) / 2 : float(random() % 1000) / 999;
  });
  const auto slow = adopt(gst_buffer_copy_deep(fast.get()));
  const MappedPicture first(fast.get(), harness.info(), GST_MAP_READWRITE),
      second(slow.get(), harness.info(), GST_MAP_READWRITE);
  paint({shade}, {*first, {}, alpha});
  paint({unseen, shade}, {*second, {}, alpha});
  float worst = 0;
  for_each_place(*first, [&](int c, int x, int y, Point) {
    worst = std::max(worst, std::abs(sample_at(*first, c, x, y) - sample_at(*second, c, x, y)));
  });
  return worst;
}

TEST(Shade, ItsFlatPartsMatchTheRestInEveryFormat) {
  bool interlaced = false;
  for (const std::string& format : all_formats()) {
    interlaced = !interlaced;
    const std::string caps = "video/x-raw,width=192,height=30,format=" + format +
                             (interlaced ? ",interlace-mode=interleaved" : "");
    EXPECT_LE(effect_of_short_cut(caps, {0, 0, 192, 30}, {70.5F, 6, 25, 11}, Alpha::premultiplied), 1)
        << format;
    EXPECT_LE(effect_of_short_cut(caps, {13, 3, 150, 22}, {-40, -9, 90, 25}, Alpha::straight), 1) << format;
  }
}

TEST(Shade, EachRowOfALargePictureIsDimmedOnce) {
  constexpr int width = 2600, height = 1601;
  Bytes pixels(size_t{width} * height, 200);
  paint({{Shade{{}, {0, 0, 0, 0.5F}}, {0, 0, width, height}}},
        {Picture::packed(pixels.data(), width, height, width, 1)});
  EXPECT_EQ(std::ranges::count(pixels, 100), std::ssize(pixels));
}

}  // namespace
}  // namespace followspot
