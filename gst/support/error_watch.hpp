#pragma once

#include "support/owned.hpp"

namespace followspot {

// Notices errors from the elements that feed a pad. Sources and demuxers send EOS after one, so that event
// alone does not mean that the stream is whole. A failure elsewhere counts once it has stopped one of them.
class ErrorWatch {
 public:
  // `sink` must outlast the watch.
  explicit ErrorWatch(GstPad* sink);
  ~ErrorWatch();
  ErrorWatch(const ErrorWatch&) = delete;
  ErrorWatch& operator=(const ErrorWatch&) = delete;

  bool saw_error() const;

 private:
  GstPad* sink_;
  guint32 start_ = gst_util_seqnum_next();  // earlier errors belong to an earlier run
  Owned<GstBus> bus_;
  gulong handler_ = 0;
};

}  // namespace followspot
