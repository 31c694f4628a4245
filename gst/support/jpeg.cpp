#include "support/jpeg.hpp"

#include <vector>

#include "core/error.hpp"
#include "image/sampler.hpp"
#include "support/mapped_picture.hpp"

namespace followspot {
namespace {

Owned<GstSample> crop(const View& view, const Box& region, int width, int height) {
  std::vector<float> planes(size_t{3} * width * height);
  sample_colour(view, region, width, height, {}, planes);

  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGB, width, height);
  const auto buffer = adopt(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  {
    const MappedPicture picture(buffer.get(), info, GST_MAP_WRITE);
    for (int row = 0; row < 3 * height; ++row) {
      picture->write(row / height, 0, row % height, std::span(planes).subspan(size_t(row) * width, width));
    }
  }
  return adopt(gst_sample_new(buffer.get(), adopt(gst_video_info_to_caps(&info)).get(), nullptr, nullptr));
}

std::string encode(GstSample* sample) {
  Owned<GError> error;
  const auto caps = adopt(gst_caps_new_empty_simple("image/jpeg"));
  const auto jpeg = adopt(gst_video_convert_sample(sample, caps.get(), 5 * GST_SECOND, Out(error)));
  if (!jpeg) throw Error("{}", error ? error->message : "the encoder gave nothing");
  GstBuffer* buffer = gst_sample_get_buffer(jpeg.get());
  std::string bytes(gst_buffer_get_size(buffer), '\0');
  gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
  return bytes;
}

}  // namespace

std::string jpeg_of(const View& view, const Box& region, float longest_side) {
  const float scale = longest_side / region.longer_side();
  // JPEG encoders take nothing under 16 pixels.
  const auto pixels = [&](float side) { return std::max(16, int(std::lround(side * scale))); };
  return encode(crop(view, region, pixels(region.width), pixels(region.height)).get());
}

}  // namespace followspot
