// sdrconvert: tone-maps HDR video to BT.709 with FFmpeg's libswscale, and passes any other through.
//
//   gst-launch-1.0 filesrc location=hdr.mp4 ! decodebin ! videoconvert ! sdrconvert ! videoconvert !
//   autovideosink
#include <gst/video/gstvideofilter.h>

#include "elements/elements.hpp"
#include "elements/libav/frames.hpp"
#include "support/element.hpp"
#include "support/guard.hpp"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
#include <libswscale/swscale.h>
}

namespace followspot {

template <>
struct Release<SwsContext> : ReleaseThroughPointer<sws_free_context> {};

namespace {

struct Settings {};

struct ToneMapper : Element {
  using Element::Element;

  Owned<SwsContext> context;
  Owned<AVFrame> input, output;  // without pixels
};

bool is_hdr(const GstStructure* format) {
  const char* text = gst_structure_get_string(format, "colorimetry");
  GstVideoColorimetry colours{};
  return text && gst_video_colorimetry_from_string(&colours, text) &&
         (colours.transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
          colours.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67);
}

// Whatever comes out may have come in as it is, or as HDR in any format that this takes.
GstCaps* transform_caps(GstBaseTransform* /*base*/, GstPadDirection direction, GstCaps* caps,
                        GstCaps* filter) {
  auto result = adopt(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const GstStructure* format = gst_caps_get_structure(caps, i);
    GstStructure* other = gst_structure_copy(format);
    if (direction == GST_PAD_SRC) {
      gst_caps_append_structure(result.get(), gst_structure_copy(format));
      gst_structure_remove_fields(other, "format", "colorimetry", "chroma-site", nullptr);
    } else if (is_hdr(format)) {
      gst_structure_remove_fields(other, "mastering-display-info", "content-light-level", nullptr);
      gst_structure_set(other, "format", G_TYPE_STRING, "I420", "colorimetry", G_TYPE_STRING, "bt709",
                        nullptr);
    }
    gst_caps_append_structure(result.get(), other);
  }
  return filter ? gst_caps_intersect_full(filter, result.get(), GST_CAPS_INTERSECT_FIRST) : result.release();
}

// Most HDR is mastered to 1000 cd/m². Untold, libswscale allows for PQ's 10000, which leaves the picture
// dark.
void assume_usual_display(AVFrame& frame) {
  if (av_frame_get_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA)) return;
  AVMasteringDisplayMetadata* display = av_mastering_display_metadata_create_side_data(&frame);
  if (!display) throw std::bad_alloc();
  display->min_luminance = {1, 10000};
  display->max_luminance = {1000, 1};
  display->has_luminance = 1;
}

gboolean set_info(GstVideoFilter* base, GstCaps* input, GstVideoInfo* /*in*/, GstCaps* output,
                  GstVideoInfo* /*out*/) {
  return guard(base, false, [&] {
    if (!is_hdr(gst_caps_get_structure(input, 0))) return true;
    auto& self = Element::of<ToneMapper>(base);
    self.input = frame_like(input);
    assume_usual_display(*self.input);
    self.output = frame_like(output);
    self.context = adopt(sws_alloc_context());
    self.context->flags = SWS_BILINEAR;
    self.context->intent = SWS_INTENT_PERCEPTUAL;
    self.context->threads = 0;
    return true;
  });
}

GstFlowReturn transform(GstBaseTransform* base, GstBuffer* input, GstBuffer* output) {
  return guard(base, GST_FLOW_ERROR, [&] {
    const auto& self = Element::of<ToneMapper>(base);
    const GstVideoFilter* filter = GST_VIDEO_FILTER(base);
    const auto hdr = mapped_frame(*self.input, filter->in_info, input, GST_MAP_READ);
    const auto sdr = mapped_frame(*self.output, filter->out_info, output, GST_MAP_WRITE);
    check_av(sws_scale_frame(self.context.get(), sdr.get(), hdr.get()), "tone-map a frame");
    return GST_FLOW_OK;
  });
}

void init_class(GstElementClass* klass) {
  constexpr const char* caps = GST_VIDEO_CAPS_MAKE(
      "{I420,Y42B,Y444,I420_10LE,I422_10LE,Y444_10LE,I420_12LE,I422_12LE,Y444_12LE,P010_10LE}");
  add_pad_templates(klass, caps, caps);
  GstBaseTransformClass* base = GST_BASE_TRANSFORM_CLASS(klass);
  base->passthrough_on_same_caps = TRUE;
  base->transform_caps = transform_caps;
  base->transform = transform;
  base->transform_ip = nullptr;
  GST_VIDEO_FILTER_CLASS(klass)->set_info = set_info;
}

}  // namespace

bool register_sdrconvert(GstPlugin* plugin) {
  return register_element(
      plugin, {{"sdrconvert", "GstSdrConvert", "Tone mapper", "Filter/Converter/Video",
                "Tone-maps PQ and HLG video to BT.709, and passes any other through", Properties<Settings>()},
               GST_TYPE_VIDEO_FILTER,
               init_class,
               [](GstElement* object) { return std::make_unique<ToneMapper>(object); }});
}

}  // namespace followspot
