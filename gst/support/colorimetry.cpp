#include "support/colorimetry.hpp"

#include <gst/video/video.h>

namespace followspot {
namespace {

GstPadProbeReturn complete_caps(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer /*data*/) {
  if (GST_EVENT_TYPE(info->data) != GST_EVENT_CAPS) return GST_PAD_PROBE_OK;
  const auto event = adopt(GST_PAD_PROBE_INFO_EVENT(info));
  GstCaps* caps = nullptr;
  gst_event_parse_caps(event.get(), &caps);
  info->data = gst_event_new_caps(with_whole_colorimetry(caps).get());
  return GST_PAD_PROBE_OK;
}

}  // namespace

Owned<GstCaps> with_whole_colorimetry(GstCaps* caps) {
  const char* text = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry");
  GstVideoColorimetry stated{};
  GstVideoInfo assumed;
  if (!text || !gst_video_colorimetry_from_string(&stated, text) ||
      stated.matrix != GST_VIDEO_COLOR_MATRIX_UNKNOWN || !gst_video_info_from_caps(&assumed, caps) ||
      !GST_VIDEO_INFO_IS_YUV(&assumed)) {
    return share(caps);
  }
  GstVideoColorimetry& whole = assumed.colorimetry;
  if (stated.range != GST_VIDEO_COLOR_RANGE_UNKNOWN) whole.range = stated.range;
  if (stated.transfer != GST_VIDEO_TRANSFER_UNKNOWN) whole.transfer = stated.transfer;
  if (stated.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN) whole.primaries = stated.primaries;
  auto completed = adopt(gst_caps_copy(caps));
  gst_caps_set_simple(completed.get(), "colorimetry", G_TYPE_STRING,
                      adopt(gst_video_colorimetry_to_string(&whole)).get(), nullptr);
  return completed;
}

void complete_colorimetry(GstPad* pad) {
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, complete_caps, nullptr, nullptr);
}

}  // namespace followspot
