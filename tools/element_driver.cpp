#include "element_driver.hpp"

#include "core/error.hpp"
#include "job/bus_messages.hpp"
#include "meta/pose_meta.hpp"

namespace followspot {

ElementDriver::ElementDriver(const std::string& factory, std::span<const Override> settings,
                             std::function<void(const Frame&)> receive)
    : receive_(std::move(receive)) {
  GstElement* element = gst_element_factory_make(factory.c_str(), nullptr);
  if (!element) throw Error("the element {} is not installed; is GST_PLUGIN_PATH set?", factory);
  gst_bin_add(GST_BIN(pipeline_.get()), element);
  for (const Override& setting : settings) set_property_within(GST_BIN(pipeline_.get()), setting);

  gst_pad_set_chain_function_full(out_.get(), collect, this, nullptr);
  gst_pad_link(in_.get(), adopt(gst_element_get_static_pad(element, "sink")).get());
  gst_pad_link(adopt(gst_element_get_static_pad(element, "src")).get(), out_.get());
  for (GstPad* pad : {in_.get(), out_.get()}) gst_pad_set_active(pad, TRUE);
}

void ElementDriver::start() {
  gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED);
  throw_any_error(pipeline_.get());
  const auto caps = adopt(gst_caps_from_string("video/x-raw,format=GRAY8,width=1,height=1"));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  for (GstEvent* event : {gst_event_new_stream_start("detections"), gst_event_new_caps(caps.get()),
                          gst_event_new_segment(&segment)})
    gst_pad_push_event(in_.get(), event);
}

void ElementDriver::push(Frame frame) {
  GstBuffer* buffer = gst_buffer_new();
  GST_BUFFER_PTS(buffer) = std::max(frame.stamp.time, Time(0)).count();
  stamps_.push_back(frame.stamp);
  add_frame(buffer, std::move(frame));
  gst_pad_push(in_.get(), buffer);
  deliver();
}

void ElementDriver::finish() {
  gst_pad_push_event(in_.get(), gst_event_new_eos());
  deliver();
}

GstFlowReturn ElementDriver::collect(GstPad* pad, GstObject* /*parent*/, GstBuffer* raw) noexcept {
  const auto buffer = adopt(raw);
  static_cast<ElementDriver*>(pad->chaindata)->ready_.push_back(*frames_of(raw).front());
  return GST_FLOW_OK;
}

// Outside the element's call, so that an exception does not unwind through C.
void ElementDriver::deliver() {
  throw_any_error(pipeline_.get());
  for (Frame& frame : std::exchange(ready_, {})) {
    frame.stamp = std::move(stamps_.front());
    stamps_.pop_front();
    receive_(frame);
  }
}

}  // namespace followspot
