#pragma once

#include <deque>
#include <functional>
#include <span>

#include "core/frame.hpp"
#include "job/overrides.hpp"
#include "support/owned.hpp"

namespace followspot {

// Feeds an element pictures without pixels, on the calling thread, so that its properties and results are the
// same as in a pipeline. Each function throws if the element has failed.
class ElementDriver {
 public:
  // `receive` gets the frames that come out, with the stamps that they went in with.
  ElementDriver(const std::string& factory, std::span<const Override> settings,
                std::function<void(const Frame&)> receive);
  ~ElementDriver() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }
  ElementDriver(const ElementDriver&) = delete;
  ElementDriver& operator=(const ElementDriver&) = delete;

  void start();
  void push(Frame frame);
  void finish();

 private:
  static GstFlowReturn collect(GstPad* pad, GstObject* parent, GstBuffer* raw) noexcept;
  void deliver();

  std::function<void(const Frame&)> receive_;
  Owned<GstPad> in_ = share(gst_pad_new("src", GST_PAD_SRC)), out_ = share(gst_pad_new("sink", GST_PAD_SINK));
  Owned<GstElement> pipeline_ = share(gst_pipeline_new(nullptr));
  std::deque<Stamp> stamps_;
  std::vector<Frame> ready_;
};

}  // namespace followspot
