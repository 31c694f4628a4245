#include "job/copied_sound.hpp"

#include "support/owned.hpp"

namespace followspot {
namespace {

bool agree_on(const char* field, const GstCaps* first, const GstCaps* second) {
  const GValue* one = gst_structure_get_value(gst_caps_get_structure(first, 0), field);
  const GValue* other = gst_structure_get_value(gst_caps_get_structure(second, 0), field);
  return one && other ? gst_value_compare(one, other) == GST_VALUE_EQUAL : one == other;
}

GstPadProbeReturn drop(GstPad* /*pad*/, GstPadProbeInfo* /*info*/, gpointer /*data*/) {
  return GST_PAD_PROBE_DROP;
}

GstPadProbeReturn check_caps(GstPad* pad, GstPadProbeInfo* info, gpointer was_cut) {
  const auto first = adopt(gst_pad_get_current_caps(pad));
  if (!first || GST_EVENT_TYPE(info->data) != GST_EVENT_CAPS) return GST_PAD_PROBE_OK;
  GstCaps* next = nullptr;
  gst_event_parse_caps(GST_PAD_PROBE_INFO_EVENT(info), &next);
  for (const char* field : {"rate", "codec_data", "streamheader"}) {
    if (agree_on(field, first.get(), next)) continue;
    *static_cast<std::atomic<bool>*>(was_cut) = true;
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, drop, nullptr, nullptr);
    break;
  }
  return GST_PAD_PROBE_DROP;
}

}  // namespace

void keep_first_format(GstPad* pad, std::atomic<bool>& was_cut) {
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, check_caps, &was_cut, nullptr);
}

}  // namespace followspot
