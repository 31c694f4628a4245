#include "support/error_watch.hpp"

#include "support/upstream.hpp"

namespace followspot {
namespace {

// An element keeps the sequence number of its last error, so the handler shares no state with the watch.
GQuark last_error() { return g_quark_from_static_string("followspot-last-error"); }

void mark_source(GstBus* /*bus*/, GstMessage* error) {
  if (!GST_MESSAGE_SRC(error)) return;
  g_object_set_qdata(G_OBJECT(GST_MESSAGE_SRC(error)), last_error(),
                     GUINT_TO_POINTER(gst_util_seqnum_next()));
}

}  // namespace

ErrorWatch::ErrorWatch(GstPad* sink) : sink_(sink) {
  auto top = adopt(gst_pad_get_parent(sink));
  while (auto parent = adopt(gst_object_get_parent(top.get()))) top = std::move(parent);
  bus_ = adopt(gst_element_get_bus(GST_ELEMENT(top.get())));
  if (!bus_) return;
  gst_bus_enable_sync_message_emission(bus_.get());
  handler_ = g_signal_connect(bus_.get(), "sync-message::error", G_CALLBACK(mark_source), nullptr);
}

ErrorWatch::~ErrorWatch() {
  if (!bus_) return;
  g_signal_handler_disconnect(bus_.get(), handler_);
  gst_bus_disable_sync_message_emission(bus_.get());
}

bool ErrorWatch::saw_error() const {
  return any_upstream(sink_, [&](GObject* element) {
    const guint32 error = GPOINTER_TO_UINT(g_object_get_qdata(element, last_error()));
    return error != GST_SEQNUM_INVALID && gst_util_seqnum_compare(error, start_) > 0;
  });
}

}  // namespace followspot
