#include "support/stream_state.hpp"

#include "core/error.hpp"
#include "support/colorimetry.hpp"
#include "support/owned.hpp"

namespace followspot {

StreamState::StreamState(GstBaseTransform* element) : element_(element), counter_(element->sinkpad) {
  gst_video_info_init(&info_);
}

Time StreamState::frame_duration() const {
  return from_seconds(info_.fps_n > 0 ? double(info_.fps_d) / info_.fps_n : 1.0 / 30);
}

Affine StreamState::upright_from_buffer() const {
  const auto w = float(info_.width), h = float(info_.height);
  switch (orientation_) {
    case GST_VIDEO_ORIENTATION_90R:
      return {0, -1, h, 1, 0, 0};
    case GST_VIDEO_ORIENTATION_180:
      return {-1, 0, w, 0, -1, h};
    case GST_VIDEO_ORIENTATION_90L:
      return {0, 1, 0, -1, 0, w};
    case GST_VIDEO_ORIENTATION_HORIZ:
      return {-1, 0, w, 0, 1, 0};
    case GST_VIDEO_ORIENTATION_VERT:
      return {1, 0, 0, 0, -1, h};
    case GST_VIDEO_ORIENTATION_UL_LR:
      return {0, 1, 0, 1, 0, 0};
    case GST_VIDEO_ORIENTATION_UR_LL:
      return {0, -1, h, -1, 0, w};
    default:
      return {};
  }
}

Affine StreamState::view_from_buffer() const {
  const Affine upright = upright_from_buffer();
  const float aspect = float(info_.par_n) / float(info_.par_d);
  return (upright.swaps_axes() ? Affine::scaling(1, aspect) : Affine::scaling(aspect, 1)) * upright;
}

std::optional<Time> StreamState::age() const {
  const GstClockTime now = gst_element_get_current_running_time(GST_ELEMENT(element_));
  if (!GST_CLOCK_TIME_IS_VALID(now) || !GST_CLOCK_TIME_IS_VALID(running_time_)) return std::nullopt;
  return Time(GST_CLOCK_DIFF(running_time_, now));
}

Time StreamState::lateness() const { return age().value_or(upstream_latency_) - upstream_latency_; }

bool StreamState::is_seekable() const {
  const auto query = adopt(gst_query_new_seeking(GST_FORMAT_TIME));
  gboolean seekable = FALSE;
  if (gst_pad_peer_query(element_->sinkpad, query.get()))
    gst_query_parse_seeking(query.get(), nullptr, &seekable, nullptr, nullptr);
  return seekable;
}

void StreamState::set_caps(GstCaps* caps) {
  if (!gst_video_info_from_caps(&info_, with_whole_colorimetry(caps).get()))
    throw Error("the caps do not describe raw video");
  asked_upstream_ = false;
}

void StreamState::observe(GstEvent* event) {
  counter_.observe(event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) orientation_ = GST_VIDEO_ORIENTATION_IDENTITY;
  if (GST_EVENT_TYPE(event) == GST_EVENT_TAG) {
    GstTagList* tags = nullptr;
    gst_event_parse_tag(event, &tags);
    gst_video_orientation_from_tag(tags, &orientation_);
  }
}

void StreamState::ask_upstream() {
  const auto query = adopt(gst_query_new_latency());
  asked_upstream_ = gst_pad_peer_query(element_->sinkpad, query.get());
  if (!asked_upstream_) return;
  gboolean live = FALSE;
  GstClockTime latency = 0;
  gst_query_parse_latency(query.get(), &live, &latency, nullptr);
  live_ = live;
  camera_ = live && !is_seekable();
  upstream_latency_ = Time(latency);
}

void StreamState::observe(GstBuffer* buffer) {
  // A live source's latency can change at any time, and the element before this one is not told.
  if (!asked_upstream_ || (live_ && stamp_.number % 32 == 0)) ask_upstream();

  running_time_ = GST_BUFFER_PTS(buffer);
  if (element_->segment.format == GST_FORMAT_TIME)
    running_time_ = gst_segment_to_running_time(&element_->segment, GST_FORMAT_TIME, running_time_);
  counter_.observe(buffer, element_->segment, frame_duration(), camera_);
  stamp_ = {.number = counter_.position().number, .time = counter_.position().time};
  if (live_) stamp_.utc = std::chrono::system_clock::now() - age().value_or(Time(0));
  if (const GstVideoTimeCodeMeta* meta = gst_buffer_get_video_time_code_meta(buffer)) {
    if (const auto text = adopt(gst_video_time_code_to_string(&meta->tc))) stamp_.timecode = text.get();
  }
}

}  // namespace followspot
