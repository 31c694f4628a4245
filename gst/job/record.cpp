#include "job/record.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/output_file.hpp"
#include "job/bus_messages.hpp"
#include "job/plan.hpp"
#include "job/playback.hpp"
#include "support/address.hpp"

namespace followspot {
namespace {

// A camera may come back at another size, which no muxer takes. So the canvas stays as it first was.
GstPadProbeReturn fix_canvas(GstPad* pad, GstPadProbeInfo* /*info*/, gpointer /*data*/) {
  const auto caps = adopt(gst_caps_make_writable(gst_pad_get_current_caps(pad)));
  gst_structure_remove_fields(gst_caps_get_structure(caps.get(), 0), "interlace-mode", "field-order",
                              "multiview-mode", "multiview-flags", nullptr);
  g_object_set(GST_PAD_PARENT(pad), "caps", caps.get(), nullptr);
  return GST_PAD_PROBE_REMOVE;
}

// Sets the canvas for the camera's first picture, before that is converted.
GstPadProbeReturn choose_canvas(GstPad* pad, GstPadProbeInfo* info, gpointer options) {
  if (GST_EVENT_TYPE(info->data) != GST_EVENT_CAPS) return GST_PAD_PROBE_OK;
  GstCaps* caps = nullptr;
  gst_event_parse_caps(GST_PAD_PROBE_INFO_EVENT(info), &caps);
  GstVideoInfo video;
  if (!gst_video_info_from_caps(&video, caps)) return GST_PAD_PROBE_OK;
  const auto canvas = element_named(GST_ELEMENT_PARENT(GST_PAD_PARENT(pad)), "canvas");
  set_property(canvas.get(), {"canvas", "caps", canvas_for(video, *static_cast<const RunOptions*>(options))});
  return GST_PAD_PROBE_REMOVE;
}

// A camera that has never accepted the login is unlikely to later.
void warn(const Job& job, Observer& observer, GstMessage* warning, bool has_worked) {
  Owned<GError> error;
  gst_message_parse_warning(warning, Out(error), nullptr);
  if (!has_worked && g_error_matches(error.get(), GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_AUTHORIZED))
    throw Error("{}", error->message);
  observer.notice(job.label, error->message);
}

void play(const Job& job, const RunOptions& options, Observer& observer) {
  Playback playback(plan_camera(job, options), options.receiver);
  if (!job.video.empty()) {
    gst_pad_add_probe(playback.sink_pad("canvas").get(), GST_PAD_PROBE_TYPE_BUFFER, fix_canvas, nullptr,
                      nullptr);
    // A canvas of the user's own stands.
    if (std::ranges::count(options.overrides, "canvas", &Override::element) == 0) {
      gst_pad_add_probe(playback.sink_pad("fit").get(), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, choose_canvas,
                        const_cast<RunOptions*>(&options), nullptr);
    }
  }
  playback.start();
  while (!observer.wants_stop() || playback.frames() > 0) {
    if (observer.wants_stop()) playback.wind_up({"video"});
    const auto message = playback.next_message();
    if (!message) continue;
    switch (GST_MESSAGE_TYPE(message.get())) {
      case GST_MESSAGE_EOS:
        return;
      case GST_MESSAGE_ERROR:
        throw Error("{}", text_of(message.get()));
      case GST_MESSAGE_WARNING:
        warn(job, observer, message.get(), playback.frames() > 0);
        break;
      default:
        if (gst_message_has_name(message.get(), "followspot-camera-up"))
          observer.notice(job.label,
                          job.video.empty() ? "connected" : "connected, recording to " + job.video);
    }
  }
}

// The first free name. A file that got no video is removed with this.
struct Recording {
  explicit Recording(const std::string& name)
      : path(name.empty() ? "" : OutputFile(name, WriteMode::beside).path()) {}
  ~Recording() {
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error) && std::filesystem::is_empty(path, error))
      std::filesystem::remove(path, error);
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  std::filesystem::path path;
};

}  // namespace

void record(const Job& job, const RunOptions& options, Observer& observer) {
  const auto now = adopt(g_date_time_new_now_local());
  const auto dated = adopt(g_date_time_format(now.get(), job.video.c_str()));
  const Recording recording(dated ? dated.get() : job.video);
  Job named = job;
  named.video = recording.path;
  play(named, options, observer);
}

Launch describe_recording(const Job& job, const RunOptions& options, Observer& observer) {
  Job shown = job;
  shown.input = Address(job.input).shown_with_user;
  if (shown.input != job.input)
    observer.notice(
        job.label,
        "what may be a password is left out of this line; reconnectsrc reads one from its password-file");
  return plan_camera(shown, options);
}

}  // namespace followspot
