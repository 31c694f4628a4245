#pragma once

#include <gio/gio.h>

#include <memory>

namespace followspot {

// A socket's stream that fails once the peer has sent more than it has any reason to. libsoup reads for as
// long as bytes come, and limits neither a message's fragments nor pings, so one client could otherwise fill
// the memory and keep the thread from all others.
class MeteredStream {
 public:
  explicit MeteredStream(GSocket* socket);

  GIOStream* get() const { return stream_.get(); }
  GSocket* socket() const;

  // These bytes turned out to be a proper message, and do not count.
  void refund(size_t bytes) const;

 private:
  std::shared_ptr<GIOStream> stream_;
};

}  // namespace followspot
