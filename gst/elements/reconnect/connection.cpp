#include "elements/reconnect/connection.hpp"

#include <gst/video/video.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

// Some cameras never say that their picture has become whole.
constexpr auto longest_refresh = std::chrono::seconds(10);

// Sound and data are not even requested.
gboolean wants_stream(GstElement* /*source*/, guint /*number*/, GstCaps* caps, gpointer /*data*/) {
  return g_strcmp0(gst_structure_get_string(gst_caps_get_structure(caps, 0), "media"), "video") == 0;
}

// A stream is mostly joined between key frames, where a decoder makes up the picture from grey. H.264 and
// H.265 may have no key frames and refresh it bit by bit, so they are decoded, and come out marked until it
// is whole.
GstPadProbeReturn await_key_frame(GstPad* pad, GstPadProbeInfo* info, gpointer /*data*/) {
  const auto marked = adopt(gst_caps_from_string("video/x-h264; video/x-h265"));
  const auto caps = adopt(gst_pad_get_current_caps(pad));
  const bool usable = !GST_BUFFER_FLAG_IS_SET(info->data, GST_BUFFER_FLAG_DELTA_UNIT) ||
                      (caps && gst_caps_can_intersect(caps.get(), marked.get()));
  return usable ? GST_PAD_PROBE_REMOVE : GST_PAD_PROBE_DROP;
}

void watch_decoder(GstBin* /*pipeline*/, GstBin* /*parent*/, GstElement* element) {
  if (GST_IS_VIDEO_DECODER(element))
    gst_pad_add_probe(GST_VIDEO_DECODER_SINK_PAD(element), GST_PAD_PROBE_TYPE_BUFFER, await_key_frame,
                      nullptr, nullptr);
}

}  // namespace

Connection::Connection(const CameraSettings& settings, Address address, Receiver receive)
    : settings_(settings), address_(std::move(address)), receive_(std::move(receive)) {
  Owned<GError> error;
  GstElement* parsed = gst_parse_launch_full(
      "uridecodebin name=decoder ! appsink name=sink caps=video/x-raw sync=false async=false "
      "emit-signals=true enable-last-sample=false wait-on-eos=false",
      nullptr, GST_PARSE_FLAG_FATAL_ERRORS, Out(error));
  if (error) throw Error("{}", error->message);
  pipeline_ = share(parsed);
  const auto decoder = adopt(gst_bin_get_by_name(GST_BIN(parsed), "decoder"));
  const auto sink = adopt(gst_bin_get_by_name(GST_BIN(parsed), "sink"));
  g_object_set(decoder.get(), "uri", address_.location.c_str(), nullptr);
  g_signal_connect(parsed, "deep-element-added", G_CALLBACK(watch_decoder), nullptr);
  g_signal_connect_swapped(decoder.get(), "source-setup", G_CALLBACK(set_up_source), this);
  g_signal_connect_swapped(sink.get(), "new-sample", G_CALLBACK(take_sample), this);
  gst_element_set_state(parsed, GST_STATE_PLAYING);  // a failure shows on the bus
  hear();
}

Connection::~Connection() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

void Connection::set_up_source(Connection* self, GstElement* source) {
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(source), "user-pw")) {
    g_object_set(source, "user-id", or_null(self->address_.user), "user-pw", or_null(self->address_.password),
                 nullptr);
  }
  if (g_signal_lookup("select-stream", G_OBJECT_TYPE(source)) == 0) return;  // not RTSP
  const auto latency = std::chrono::duration_cast<std::chrono::milliseconds>(self->settings_.latency);
  g_object_set(source, "latency", guint(latency.count()), nullptr);
  // A scheme such as rtsps has chosen the transport already.
  if (gst_uri_has_protocol(self->address_.location.c_str(), "rtsp"))
    g_object_set(source, "protocols", guint(self->settings_.transport), nullptr);
  g_signal_connect(source, "select-stream", G_CALLBACK(wants_stream), nullptr);
  g_signal_connect_swapped(source, "pad-added", G_CALLBACK(watch_packets), self);
}

// A camera is alive while packets come, however long its first key frame takes.
void Connection::watch_packets(Connection* self, GstPad* pad) {
  const auto hear = [](GstPad*, GstPadProbeInfo*, gpointer connection) {
    static_cast<Connection*>(connection)->hear();
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(pad, GstPadProbeType(GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_BUFFER_LIST), hear,
                    self, nullptr);
}

GstFlowReturn Connection::take_sample(Connection* self, GstElement* sink) {
  GstSample* sample = nullptr;
  g_signal_emit_by_name(sink, "pull-sample", &sample);
  self->hear();
  if (!sample) return GST_FLOW_FLUSHING;
  auto frame = adopt(sample);
  const bool made_up = GST_BUFFER_FLAG_IS_SET(gst_sample_get_buffer(sample), GST_BUFFER_FLAG_CORRUPTED);
  self->joined_ |= !made_up || Clock::now() - self->start_ > longest_refresh;
  return self->joined_ ? self->receive_(std::move(frame)) : GST_FLOW_OK;
}

std::optional<Outage> Connection::poll() {
  constexpr auto types = GstMessageType(GST_MESSAGE_ERROR | GST_MESSAGE_EOS | GST_MESSAGE_PROGRESS);
  const auto message =
      adopt(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), 50 * GST_MSECOND, types));
  if (!message) {
    if (Clock::now() - last_heard_.load() < settings_.timeout) return std::nullopt;
    return Outage{.reason =
                      std::format("the camera has sent nothing for {} s", to_seconds(settings_.timeout))};
  }
  if (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ERROR) return explain(message.get());
  if (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_EOS)
    return Outage{.reason = "the camera ended its stream"};
  hear();  // a step of the handshake
  return std::nullopt;
}

// The source's own words may quote the URI, so they are not passed on.
Outage Connection::explain(GstMessage* message) const {
  Owned<GError> error;
  gst_message_parse_error(message, Out(error), nullptr);
  if (g_error_matches(error.get(), GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN))
    return {.reason = "there is no plugin for the camera's protocol or codec"};
  if (error->domain != GST_RESOURCE_ERROR)
    return {.reason = "the camera's stream has no video that can be decoded"};
  const auto code = GstResourceError(error->code);
  switch (code) {
    case GST_RESOURCE_ERROR_NOT_AUTHORIZED:
      return {code, address_.password.empty() ? "the camera wants a user name and a password"
                                              : "the camera refused the user name or the password"};
    case GST_RESOURCE_ERROR_NOT_FOUND:
      return {code, "the camera has no stream at that path"};
    case GST_RESOURCE_ERROR_OPEN_READ:
    case GST_RESOURCE_ERROR_OPEN_READ_WRITE:
      return {code, "cannot connect to the camera"};
    default:
      return {code, "the connection to the camera failed"};
  }
}

}  // namespace followspot
