#include "job/rising_time.hpp"

#include <optional>

namespace followspot {
namespace {

struct Pace {
  GstClockTime step = 0;
  std::optional<GstClockTime> last;  // in the current segment
};

GstPadProbeReturn restamp(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer data) {
  auto& [step, last] = *static_cast<Pace*>(data);
  if (GST_IS_EVENT(info->data)) {
    if (GST_EVENT_TYPE(info->data) == GST_EVENT_SEGMENT) last.reset();
    return GST_PAD_PROBE_OK;
  }
  GstBuffer* buffer = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
  info->data = buffer;
  if (!GST_BUFFER_PTS_IS_VALID(buffer) || buffer->pts <= last) buffer->pts = last ? *last + step : 0;
  if (!GST_BUFFER_DURATION_IS_VALID(buffer)) buffer->duration = step;
  last = buffer->pts;
  return GST_PAD_PROBE_OK;
}

}  // namespace

void keep_time_rising(GstPad* pad, Time step) {
  gst_pad_add_probe(pad, GstPadProbeType(GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM),
                    restamp, new Pace{GstClockTime(step.count())},
                    [](gpointer pace) { delete static_cast<Pace*>(pace); });
}

}  // namespace followspot
