#include "elements/server/thumbnail.hpp"

#include "core/error.hpp"
#include "image/sampler.hpp"
#include "support/element.hpp"
#include "support/mapped_picture.hpp"

namespace followspot {
namespace {

constexpr float longest_side = 960;

Owned<GstSample> shrink(const View& view) {
  const float scale = std::min(1.F, longest_side / std::max(view.width, view.height));
  // JPEG encoders take nothing under 16 pixels.
  const int width = std::max(16, int(view.width * scale)), height = std::max(16, int(view.height * scale));
  std::vector<float> planes(size_t{3} * width * height);
  sample_colour(view, view.bounds(), width, height, {}, planes);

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

std::function<std::string()> thumbnail_job(GstBuffer* buffer, const StreamState& stream) {
  // A mere reference would keep the buffer from its pool, of which a capture card has few.
  std::shared_ptr<GstBuffer> copy = adopt(gst_buffer_copy_deep(buffer));
  return [copy, info = stream.info(), view_from_buffer = stream.view_from_buffer()] {
    try {
      return encode(shrink({*MappedPicture(copy.get(), info, GST_MAP_READ), view_from_buffer}).get());
    } catch (const std::exception& error) {
      GST_WARNING("the operator gets no picture: %s", error.what());
      return std::string();
    }
  };
}

}  // namespace followspot
