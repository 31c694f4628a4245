#include "job/tap.hpp"

#include "meta/pose_meta.hpp"
#include "support/guard.hpp"
#include "support/mapped_picture.hpp"
#include "support/upright.hpp"

namespace followspot {
namespace {

struct Tap {
  void observe(GstEvent* event) {
    if (GST_EVENT_IS_SERIALIZED(event)) stream.observe(event);
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) return;
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    stream.set_caps(caps);
  }

  void observe(GstBuffer* buffer) {
    stream.observe(buffer);
    const MappedPicture picture(buffer, stream.info(), GST_MAP_READ);
    for (const Frame& frame : upright_frames(frames_of(buffer), stream))
      receiver(frame, View(*picture, stream.upright_from_buffer()));
  }

  StreamState stream;
  FrameReceiver receiver;
};

GstPadProbeReturn observe(GstPad* pad, GstPadProbeInfo* info, gpointer data) {
  return guard(GST_PAD_PARENT(pad), GST_PAD_PROBE_DROP, [&] {
    auto& tap = *static_cast<Tap*>(data);
    if (GST_IS_EVENT(info->data)) {
      tap.observe(GST_PAD_PROBE_INFO_EVENT(info));
    } else {
      tap.observe(GST_PAD_PROBE_INFO_BUFFER(info));
    }
    return GST_PAD_PROBE_OK;
  });
}

}  // namespace

void tap(GstElement* identity, FrameReceiver receiver) {
  GstBaseTransform* element = GST_BASE_TRANSFORM(identity);
  gst_pad_add_probe(element->sinkpad,
                    GstPadProbeType(GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM), observe,
                    new Tap{StreamState(element), std::move(receiver)},
                    [](gpointer tap) { delete static_cast<Tap*>(tap); });
}

}  // namespace followspot
