#pragma once

#include <random>

#include "support/mapped_picture.hpp"
#include "testing/harness.hpp"

// For tests that look at pixels.
namespace followspot {

using Bytes = std::vector<uint8_t>;

inline Bytes bytes_of(const Owned<GstBuffer>& buffer) {
  Bytes bytes(gst_buffer_get_size(buffer.get()));
  gst_buffer_extract(buffer.get(), 0, bytes.data(), bytes.size());
  return bytes;
}

// Every raw format that the elements take.
inline std::vector<std::string> all_formats() {
  const auto caps = picture_caps();
  const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  std::vector<std::string> formats(gst_value_list_get_size(list));
  for (guint i = 0; i < formats.size(); ++i)
    formats[i] = g_value_get_string(gst_value_list_get_value(list, i));
  return formats;
}

// Calls visit(component, x, y, centre) for each sample. The centre is in the picture's pixels.
void for_each_place(const Picture& picture, auto visit) {
  for (int c = 0; c < 4 && picture.components[c].data; ++c) {
    const auto across = float(1 << picture.components[c].x_halvings);
    const auto down = float(1 << picture.components[c].y_halvings);
    for (int y = 0; y < picture.height_of(c); ++y) {
      for (int x = 0; x < picture.width_of(c); ++x)
        visit(c, x, y, Point{(float(x) + 0.5F) * across, (float(y) + 0.5F) * down});
    }
  }
}

inline float sample_at(const Picture& picture, int component, int x, int y) {
  float sample = 0;
  picture.read(component, x, y, {&sample, 1});
  return sample;
}

// A buffer with `frame` as its meta, whose samples are level(component, centre), from 0 to 1.
Owned<GstBuffer> painted_buffer(const Harness& harness, const Frame& frame, auto level) {
  auto buffer = harness.buffer_with(frame);
  const MappedPicture picture(buffer.get(), harness.info(), GST_MAP_READWRITE);
  for_each_place(*picture, [&](int c, int x, int y, Point centre) {
    const float sample = level(c, centre) * float((1 << picture->depth) - 1);
    picture->write(c, x, y, {&sample, 1});
  });
  return buffer;
}

}  // namespace followspot
