#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "support/naming.hpp"

namespace followspot {

// Collects the names that come up a source pad, on any thread, for the streaming thread to take.
class NamingInbox {
 public:
  // The probe may still be running when it is removed, so it shares the contents.
  explicit NamingInbox(GstPad* pad)
      : pad_(pad),
        probe_(gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, receive, new Shared(contents_),
                                 [](gpointer shared) { delete static_cast<Shared*>(shared); })) {}
  ~NamingInbox() { gst_pad_remove_probe(pad_, probe_); }
  NamingInbox(const NamingInbox&) = delete;
  NamingInbox& operator=(const NamingInbox&) = delete;

  std::vector<Naming> take() {
    const std::scoped_lock lock(contents_->mutex);
    return std::exchange(contents_->namings, {});
  }

 private:
  struct Contents {
    std::mutex mutex;  // guards the namings
    std::vector<Naming> namings;
  };
  using Shared = std::shared_ptr<Contents>;

  static GstPadProbeReturn receive(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer shared) {
    std::optional<Naming> naming = Naming::from_event(GST_PAD_PROBE_INFO_EVENT(info));
    if (!naming) return GST_PAD_PROBE_OK;
    Contents& contents = **static_cast<Shared*>(shared);
    const std::scoped_lock lock(contents.mutex);
    contents.namings.push_back(std::move(*naming));
    return GST_PAD_PROBE_DROP;
  }

  Shared contents_ = std::make_shared<Contents>();
  GstPad* pad_;
  gulong probe_;
};

}  // namespace followspot
