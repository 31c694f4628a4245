#pragma once

#include <atomic>

#include "support/owned.hpp"

namespace followspot {

// Notices an error from any element in a pipeline. Sources and demuxers send EOS after one, so that event
// alone does not mean that all went well.
class ErrorWatch {
 public:
  explicit ErrorWatch(GstElement* member);
  ~ErrorWatch();
  ErrorWatch(const ErrorWatch&) = delete;
  ErrorWatch& operator=(const ErrorWatch&) = delete;

  bool saw_error() const { return seen_ && *seen_; }

 private:
  Owned<GstBus> bus_;
  gulong handler_ = 0;
  std::atomic<bool>* seen_ = nullptr;  // the handler owns it, since another thread may be in it at the end
};

}  // namespace followspot
