#include "elements/reconnect/sound_pad.hpp"

#include <gst/base/gstbasesrc.h>

#include "elements/reconnect/sound_track.hpp"

namespace followspot {
namespace {

gboolean answer(GstPad* pad, GstObject* source, GstQuery* query) {
  return GST_QUERY_TYPE(query) == GST_QUERY_LATENCY ? gst_pad_query(GST_BASE_SRC_PAD(source), query)
                                                    : gst_pad_query_default(pad, source, query);
}

GstPadProbeReturn end_too(GstPad* /*picture*/, GstPadProbeInfo* info, gpointer sound) {
  if (GST_EVENT_TYPE(info->data) == GST_EVENT_EOS) gst_pad_push_event(GST_PAD(sound), gst_event_new_eos());
  return GST_PAD_PROBE_OK;
}

}  // namespace

SoundPad::SoundPad(GstPad* picture)
    : picture_(picture),
      pad_(share(gst_pad_new_from_template(gst_element_get_pad_template(GST_PAD_PARENT(picture), "sound"),
                                           "sound"))),
      end_watch_(
          gst_pad_add_probe(picture, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, end_too, pad_.get(), nullptr)) {
  GstElement* source = GST_PAD_PARENT(picture);
  gst_pad_set_query_function(pad_.get(), answer);
  gst_pad_use_fixed_caps(pad_.get());
  gst_pad_set_active(pad_.get(), TRUE);
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  for (GstEvent* event :
       {gst_event_new_stream_start(adopt(gst_pad_create_stream_id(pad_.get(), source, "sound")).get()),
        gst_event_new_caps(adopt(gst_caps_from_string(SoundTrack::caps)).get()),
        gst_event_new_segment(&segment)}) {
    gst_pad_push_event(pad_.get(), event);
  }
  gst_element_add_pad(source, pad_.get());
}

SoundPad::~SoundPad() {
  gst_pad_remove_probe(picture_, end_watch_);
  gst_pad_set_active(pad_.get(), FALSE);
  gst_element_remove_pad(GST_PAD_PARENT(picture_), pad_.get());
}

void SoundPad::push(std::vector<Owned<GstBuffer>> track) const {
  for (auto& samples : track) gst_pad_push(pad_.get(), samples.release());
}

}  // namespace followspot
