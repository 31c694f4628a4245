// reconnectsrc: gives a network camera's decoded video, and outlives its outages.
//
//   gst-launch-1.0 -e reconnectsrc uri=rtsp://viewer@camera/stream password-file=camera.password ! queue
//     ! posedetect ! reidembed ! gatedtrack ! poseexport location=%Y-%m-%d.jsonl ! fakesink
#include <gst/base/base.h>
#include <gst/video/video.h>

#include "elements/elements.hpp"
#include "elements/reconnect/camera.hpp"
#include "elements/reconnect/sound_pad.hpp"
#include "support/guard.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;

constexpr GEnumValue transports[] = {
    {int(Transport::tcp), "Inside the RTSP connection: loses nothing, and passes firewalls", "tcp"},
    {int(Transport::udp), "UDP", "udp"},
    {int(Transport::multicast), "UDP multicast", "multicast"},
    {},
};

PropertyTable properties() {
  return Properties<CameraSettings>()
      .add("uri",
           "The camera, as rtsp://user@host/stream, or by rtsps, rtmp, http (MJPEG or HLS) or v4l2. A "
           "password may follow the user and a colon",
           &CameraSettings::uri)
      .add("password-file", "File whose first line is the password. It is read at each connection",
           &CameraSettings::password_file)
      .add("certificate", "PEM file with the camera's self-signed certificate, or with that of its signer",
           &CameraSettings::certificate)
      .add("sound", "Whether a camera that has sound gets a pad for it, before its first frame",
           &CameraSettings::sound)
      .add("transport", "How RTSP carries the video", &CameraSettings::transport, "GstReconnectSrcTransport",
           transports)
      .add("latency", "Delay that absorbs the network's jitter, in nanoseconds", &CameraSettings::latency, 0s,
           10s)
      .add("timeout", "Silence after which the camera counts as gone and is called again, in nanoseconds",
           &CameraSettings::timeout, 100ms, 1h);
}

struct ReconnectSrc : Element {
  using Element::Element;

  std::unique_ptr<Camera> camera;  // between start and stop
  std::optional<SoundPad> sound;
  bool has_begun = false;
};

std::unique_ptr<Camera>& camera_of(GstBaseSrc* base) { return Element::of<ReconnectSrc>(base).camera; }

gboolean start(GstBaseSrc* base) {
  return guard(base, false,
               [&] { return camera_of(base) = std::make_unique<Camera>(Element::of(base)), true; });
}

gboolean stop(GstBaseSrc* base) {
  auto& self = Element::of<ReconnectSrc>(base);
  self.camera.reset();
  self.sound.reset();
  self.has_begun = false;
  return TRUE;
}

std::pair<int, int> size_of(const GstCaps* caps) {
  GstVideoInfo info{};
  gst_video_info_from_caps(&info, caps);
  return {info.width, info.height};
}

// Tracks from a picture of another size mean nothing, so that begins a new stream.
GstFlowReturn renegotiate(GstBaseSrc* base, GstCaps* caps) {
  const auto current = adopt(gst_pad_get_current_caps(base->srcpad));
  if (current && gst_caps_is_equal(current.get(), caps)) return GST_FLOW_OK;
  if (current && size_of(current.get()) != size_of(caps)) {
    GstEvent* event = gst_event_new_stream_start(adopt(g_uuid_string_random()).get());
    gst_event_set_group_id(event, gst_util_group_id_next());
    gst_pad_push_event(base->srcpad, event);  // it is sticky, so the next buffer brings back any failure
  }
  if (gst_base_src_set_caps(base, caps)) return GST_FLOW_OK;
  return GST_PAD_IS_FLUSHING(base->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
}

bool pipeline_is_waiting(GstElement* element) {
  auto top = share(GST_OBJECT(element));
  while (auto parent = adopt(gst_object_get_parent(top.get()))) top = std::move(parent);
  return gst_element_get_state(GST_ELEMENT(top.get()), nullptr, nullptr, 0) == GST_STATE_CHANGE_ASYNC;
}

// A sink that waits for its first frame holds up the whole pipeline, and so all the other cameras in it. A
// gap prerolls it. That needs caps, which are made up as GstVideoDecoder does for a gap before any frame.
GstFlowReturn preroll_without_frame(GstBaseSrc* base) {
  const auto usual = adopt(gst_caps_from_string(
      "video/x-raw,format=I420,width=1280,height=720,framerate=25/1; " GST_VIDEO_CAPS_MAKE(
          GST_VIDEO_FORMATS_ALL)));
  auto caps = adopt(gst_pad_peer_query_caps(base->srcpad, usual.get()));
  if (gst_caps_is_empty(caps.get())) return GST_FLOW_OK;  // the first frame will tell why
  caps = adopt(gst_caps_fixate(caps.release()));
  if (const GstFlowReturn flow = renegotiate(base, caps.get()); flow != GST_FLOW_OK) return flow;
  gst_base_src_push_segment(base, &base->segment);
  gst_pad_push_event(base->srcpad, gst_event_new_gap(0, 0));
  return GST_FLOW_OK;
}

// A muxer takes no track once it has begun, so the first frame decides whether there is one.
void push_sound(GstBaseSrc* base, Time frame_time) {
  auto& self = Element::of<ReconnectSrc>(base);
  SoundTrack* track = self.camera->sound();
  if (!std::exchange(self.has_begun, true)) {
    if (track) self.sound.emplace(base->srcpad);
    gst_element_no_more_pads(GST_ELEMENT(base));
  }
  if (self.sound) self.sound->push(track->take(frame_time));
}

GstFlowReturn create(GstPushSrc* source, GstBuffer** buffer) {
  GstBaseSrc* base = GST_BASE_SRC(source);
  return guard(base, GST_FLOW_ERROR, [&] {
    Camera& camera = *camera_of(base);
    // With unlock() instead of this polling, a pause that is over at once would stop the base class for good.
    Owned<GstSample> frame;
    while (!(frame = camera.next())) {
      GstFlowReturn flow = gst_base_src_wait_playing(base);
      if (flow == GST_FLOW_OK && camera.has_been_down() && !gst_pad_has_current_caps(base->srcpad) &&
          pipeline_is_waiting(GST_ELEMENT(base))) {
        flow = preroll_without_frame(base);
      }
      if (flow != GST_FLOW_OK) return flow;
    }
    push_sound(base, Time(gst_sample_get_buffer(frame.get())->pts));
    const GstFlowReturn flow = renegotiate(base, gst_sample_get_caps(frame.get()));
    if (flow == GST_FLOW_OK) *buffer = gst_buffer_ref(gst_sample_get_buffer(frame.get()));
    return flow;
  });
}

gboolean query(GstBaseSrc* base, GstQuery* query) {
  if (GST_QUERY_TYPE(query) != GST_QUERY_LATENCY)
    return GST_BASE_SRC_CLASS(g_type_class_peek(GST_TYPE_PUSH_SRC))->query(base, query);
  gst_query_set_latency(query, TRUE, Element::of(base).settings<CameraSettings>().latency.count(),
                        GST_CLOCK_TIME_NONE);
  return TRUE;
}

void init_class(GstElementClass* klass) {
  const auto caps = adopt(gst_caps_new_empty_simple("video/x-raw"));
  gst_element_class_add_pad_template(klass,
                                     gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps.get()));
  gst_element_class_add_pad_template(
      klass, gst_pad_template_new("sound", GST_PAD_SRC, GST_PAD_SOMETIMES,
                                  adopt(gst_caps_from_string(SoundTrack::caps)).get()));
  GstBaseSrcClass* base = GST_BASE_SRC_CLASS(klass);
  base->start = start;
  base->stop = stop;
  base->negotiate = nullptr;  // the camera decides
  base->query = query;
  GST_PUSH_SRC_CLASS(klass)->create = create;
}

std::unique_ptr<Element> init_instance(GstElement* object) {
  gst_base_src_set_live(GST_BASE_SRC(object), TRUE);
  gst_base_src_set_format(GST_BASE_SRC(object), GST_FORMAT_TIME);
  return std::make_unique<ReconnectSrc>(object);
}

}  // namespace

bool register_reconnectsrc(GstPlugin* plugin) {
  return register_element(plugin,
                          {{"reconnectsrc", "GstReconnectSrc", "Reconnecting camera", "Source/Network/Video",
                            "Gives a network camera's decoded video, and outlives its outages", properties()},
                           GST_TYPE_PUSH_SRC,
                           init_class,
                           init_instance});
}

}  // namespace followspot
