// How GStreamer makes, copies, transforms and serialises a GstPoseMeta.
#include <gst/video/video.h>

#include "core/frame_codec.hpp"
#include "meta/pose_meta.hpp"

namespace followspot {
namespace {

Frame& frame_in(const GstMeta* meta) {
  return reinterpret_cast<GstPoseMeta*>(const_cast<GstMeta*>(meta))->frame;
}

Box box_of(const GstVideoRectangle& r) { return {float(r.x), float(r.y), float(r.w), float(r.h)}; }

void apply(Frame& frame, const GstVideoMetaTransformMatrix& map) {
  const auto& m = map.matrix;
  const Box in = box_of(map.in_rectangle), out = box_of(map.out_rectangle);
  // videoflip's matrix counts pixels, so a flipped axis starts at size - 1. Ours runs to the far edge.
  const auto offset = [](const float* row) { return row[2] + (row[0] + row[1] < 0 ? 1 : 0); };
  const Affine matrix{m[0][0], m[0][1], offset(m[0]), m[1][0], m[1][1], offset(m[1])};
  transform(frame, Affine::translation({out.x, out.y}) * matrix * Affine::translation({-in.x, -in.y}));

  frame.width = GST_VIDEO_INFO_WIDTH(map.out_info);
  frame.height = GST_VIDEO_INFO_HEIGHT(map.out_info);
  frame.viewport =
      intersection(intersection(frame.viewport, out), {0, 0, float(frame.width), float(frame.height)});
  std::erase_if(frame.people,
                [&](const Person& person) { return coverage(person.box, frame.viewport) == 0; });
}

void apply(Frame& frame, const GstVideoMetaTransform& scale) {
  frame.width = GST_VIDEO_INFO_WIDTH(scale.out_info);
  frame.height = GST_VIDEO_INFO_HEIGHT(scale.out_info);
  transform(frame, Affine::scaling(float(frame.width) / GST_VIDEO_INFO_WIDTH(scale.in_info),
                                   float(frame.height) / GST_VIDEO_INFO_HEIGHT(scale.in_info)));
}

gboolean init(GstMeta* meta, gpointer /*params*/, GstBuffer* /*buffer*/) noexcept {
  std::construct_at(&frame_in(meta));
  return TRUE;
}

void destroy(GstMeta* meta, GstBuffer* /*buffer*/) noexcept { std::destroy_at(&frame_in(meta)); }

gboolean copy(GstBuffer* target, GstMeta* meta, GstBuffer* /*source*/, GQuark type, gpointer data) noexcept {
  if (GST_META_TRANSFORM_IS_COPY(type)) {
    add_frame(target, frame_in(meta));
  } else if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type)) {
    apply(add_frame(target, frame_in(meta)), *static_cast<GstVideoMetaTransformMatrix*>(data));
  } else if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
    apply(add_frame(target, frame_in(meta)), *static_cast<GstVideoMetaTransform*>(data));
  } else {
    return FALSE;
  }
  return TRUE;
}

gboolean serialise(const GstMeta* meta, GstByteArrayInterface* out, guint8* version) noexcept {
  *version = frame_codec_version;
  const std::vector<uint8_t> bytes = encode_frame(frame_in(meta));
  return gst_byte_array_interface_append_data(out, bytes.data(), bytes.size());
}

GstMeta* deserialise(const GstMetaInfo* info, GstBuffer* buffer, const guint8* data, gsize size,
                     guint8 version) noexcept {
  if (version != frame_codec_version) {
    GST_ERROR("pose metadata has version %d, but this build reads %d", version, frame_codec_version);
    return nullptr;
  }
  try {
    std::span bytes(data, size);
    Frame frame = decode_frame(bytes);
    GstMeta* meta = gst_buffer_add_meta(buffer, info, nullptr);
    frame_in(meta) = std::move(frame);
    return meta;
  } catch (const std::exception& error) {
    GST_ERROR("damaged pose metadata: %s", error.what());
    return nullptr;
  }
}

}  // namespace
}  // namespace followspot

GType gst_pose_meta_api_get_type() {
  // Without the size tag videoscale leaves stale coordinates; without the orientation tag videoflip drops it.
  static const char* tags[]{GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                            GST_META_TAG_VIDEO_ORIENTATION_STR, nullptr};
  static const GType type = gst_meta_api_type_register("GstPoseMetaAPI", tags);
  return type;
}

const GstMetaInfo* gst_pose_meta_get_info() {
  static const GstMetaInfo* const registered = [] {
    GstMetaInfo* info = gst_meta_info_new(GST_POSE_META_API_TYPE, "GstPoseMeta", sizeof(GstPoseMeta));
    info->init_func = followspot::init;
    info->free_func = followspot::destroy;
    info->transform_func = followspot::copy;
    info->serialize_func = followspot::serialise;
    info->deserialize_func = followspot::deserialise;
    return gst_meta_info_register(info);
  }();
  return registered;
}
