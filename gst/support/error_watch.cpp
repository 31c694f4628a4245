#include "support/error_watch.hpp"

namespace followspot {

ErrorWatch::ErrorWatch(GstElement* member) {
  auto top = adopt(GST_OBJECT(gst_object_ref(member)));  // share() would sink a floating one
  while (auto parent = adopt(gst_object_get_parent(top.get()))) top = std::move(parent);
  bus_ = adopt(gst_element_get_bus(GST_ELEMENT(top.get())));
  if (!bus_) return;

  using Flag = std::atomic<bool>;
  const auto raise = +[](Flag* flag) { *flag = true; };
  const auto destroy = [](gpointer flag, GClosure*) { delete static_cast<Flag*>(flag); };
  seen_ = new Flag(false);
  gst_bus_enable_sync_message_emission(bus_.get());
  handler_ = g_signal_connect_data(bus_.get(), "sync-message::error", G_CALLBACK(raise), seen_, destroy,
                                   G_CONNECT_SWAPPED);
}

ErrorWatch::~ErrorWatch() {
  if (!bus_) return;
  g_signal_handler_disconnect(bus_.get(), handler_);
  gst_bus_disable_sync_message_emission(bus_.get());
}

}  // namespace followspot
