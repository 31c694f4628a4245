#pragma once

#include <deque>
#include <variant>

#include "support/filter.hpp"

namespace followspot {

// A filter that holds buffers back until it has seen what follows them. Events keep their places among the
// buffers. Past 1 GiB, buffers leave before their time.
class LookaheadFilter : public Filter {
 public:
  using Filter::Filter;

  // Drops the buffers that are held. An override must call it.
  void restart() override;

  int buffers_held() const override;
  bool hold(GstEvent* event) override;
  GstFlowReturn drain() override { return release(true); }

 protected:
  struct Held {
    Owned<GstBuffer> buffer;
    Affine view_from_buffer;  // as it was when the buffer came
  };

  // Adds the current buffer, and pushes those that are complete.
  GstFlowReturn enqueue(Owned<GstBuffer> buffer);

  // How long buffers are held at most, from a live source or from another.
  virtual Time lookahead(bool /*live*/) const { return latency(); }
  // Does the work on the oldest buffer, or returns false if that has to wait. A `forced` one cannot wait.
  virtual bool complete(Held& oldest, bool forced) = 0;

 private:
  // Unlike stream().is_live(), this is also known before the first buffer.
  bool is_upstream_live() const;
  GstFlowReturn release(bool all);

  std::deque<std::variant<Held, Owned<GstEvent>>> held_;
  size_t bytes_held_ = 0;
};

}  // namespace followspot
