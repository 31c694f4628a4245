#include "support/frame_counter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/timestamps.hpp"
#include "support/clock_time.hpp"
#include "support/resumption.hpp"
#include "support/upstream.hpp"

namespace followspot {
namespace {

// A segment that starts within this of where the last one ended continues it, as in an MP4's edit list.
constexpr Time longest_pause = std::chrono::seconds(1);

std::optional<Time> stream_time(GstBuffer* buffer, const GstSegment& segment) {
  GstClockTime time = GST_BUFFER_PTS(buffer);
  if (segment.format == GST_FORMAT_TIME) time = gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, time);
  return known_time(time);
}

bool is_leaky_queue(GObject* element) {
  const GParamSpec* property = g_object_class_find_property(G_OBJECT_GET_CLASS(element), "leaky");
  int leaky = 0;
  if (property && G_IS_PARAM_SPEC_ENUM(property)) g_object_get(element, "leaky", &leaky, nullptr);
  return leaky != 0;
}

double steps_in(Time time, Time step) { return to_seconds(time) / to_seconds(step); }

}  // namespace

void FrameCounter::observe(GstEvent* event) {
  flushed_ |= GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP;
  new_segment_ |= GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT;
  if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
    const char* id = nullptr;
    gst_event_parse_stream_start(event, &id);
    if (std::exchange(stream_id_, id) != id) first_.reset();
  } else if (const std::optional<VideoPosition> next = resumption_in(event)) {
    position_ = {.number = next->number - 1, .elapsed = next->elapsed};
    first_.reset();
  }
}

void FrameCounter::observe(GstBuffer* buffer, const GstSegment& segment, Time step, bool camera) {
  const VideoPosition last = position_;
  const bool flushed = std::exchange(flushed_, false), new_segment = std::exchange(new_segment_, false);
  const bool backwards = segment.rate * segment.applied_rate < 0;
  VideoPosition& now = position_;
  now.number = last.number + 1;
  // Only a missing time is repaired. One that goes back is a seek, a loop or playing backwards.
  const std::optional<Time> last_time = last.number < 0 ? std::nullopt : std::optional(last.time);
  now.time = stream_time(buffer, segment).value_or(repaired_time(last_time, std::nullopt, step));
  now.duration = GST_BUFFER_DURATION_IS_VALID(buffer) && buffer->duration > 0 ? Time(buffer->duration) : step;

  const Time advance = backwards ? last.time - now.time : now.time - last.time;
  jumped_ =
      first_ && new_segment && !flushed && (advance < Time(0) || advance > last.duration + longest_pause);
  // Many containers start their first segment after 0, so only a flush shows that the start was passed over.
  sought_ = !camera && (first_ ? flushed || jumped_ : flushed && segment.time > 0);
  // And a picture may start after its segment, but a leaky queue is the likelier cause.
  const bool start_dropped =
      !first_ && !camera && now.time >= Time(segment.time) + step && any_upstream(sink_, is_leaky_queue);
  if (!first_) {
    const Time start = start_dropped ? Time(segment.time) : now.time;
    first_ = {now.number, sought_ ? Time(0) : start, last.elapsed + last.duration};
  }

  // A seek into the middle of a frame clips its start.
  const bool clipped = sought_ && GST_BUFFER_PTS(buffer) == segment.start && now.duration < step;
  const Time since_first = now.time - first_->time - (clipped ? step - now.duration : Time(0));
  now.elapsed = first_->elapsed + since_first;
  if (sought_ || start_dropped || backwards) {
    now.number = first_->number + std::max<int64_t>(0, int64_t(steps_in(since_first, step) + 0.1));
  } else if (GST_BUFFER_IS_DISCONT(buffer) && !camera && now.number != first_->number) {
    now.number += std::max<int64_t>(0, std::llround(steps_in(advance - last.duration, step)));
  }
}

}  // namespace followspot
