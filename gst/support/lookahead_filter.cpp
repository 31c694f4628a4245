#include "support/lookahead_filter.hpp"

#include <utility>

namespace followspot {
namespace {

constexpr size_t max_bytes_held = size_t{1} << 30;
constexpr size_t max_items_held = 4096;

}  // namespace

GstFlowReturn LookaheadFilter::enqueue(Owned<GstBuffer> buffer) {
  bytes_held_ += gst_buffer_get_size(buffer.get());
  held_.emplace_back(Held{std::move(buffer), stream().view_from_buffer()});
  return release(false);
}

GstFlowReturn LookaheadFilter::release(bool all) {
  GstFlowReturn flow = GST_FLOW_OK;
  while (!held_.empty() && (all || flow == GST_FLOW_OK)) {
    if (auto* event = std::get_if<Owned<GstEvent>>(&held_.front())) {
      gst_pad_push_event(base()->srcpad, event->release());
      held_.pop_front();
      continue;
    }
    Held& oldest = std::get<Held>(held_.front());
    const size_t bytes = gst_buffer_get_size(oldest.buffer.get());
    if (!complete(oldest, all || bytes_held_ > max_bytes_held || held_.size() > max_items_held)) break;
    auto buffer = std::move(oldest.buffer);
    held_.pop_front();
    bytes_held_ -= bytes;
    if (flow == GST_FLOW_OK) flow = push(std::move(buffer));
  }
  return flow;
}

void LookaheadFilter::restart() {
  // Pictures are dropped on a flush, but tags and the like still hold after it.
  std::erase_if(held_, [](const auto& item) {
    const auto* event = std::get_if<Owned<GstEvent>>(&item);
    return !event || !GST_EVENT_IS_STICKY(event->get());
  });
  bytes_held_ = 0;
}

int LookaheadFilter::buffers_held() const {
  const Time time = lookahead(is_upstream_live());
  if (time == Time(0)) return 0;
  const size_t affordable = max_bytes_held / std::max<size_t>(stream().info().size, 1);
  return int(std::min<size_t>(time / stream().frame_duration(), affordable)) + 2;
}

bool LookaheadFilter::hold(GstEvent* event) {
  if (held_.empty()) return false;
  held_.emplace_back(share(event));
  return true;
}

bool LookaheadFilter::is_upstream_live() const {
  const auto query = adopt(gst_query_new_latency());
  gboolean live = FALSE;
  if (gst_pad_peer_query(base()->sinkpad, query.get()))
    gst_query_parse_latency(query.get(), &live, nullptr, nullptr);
  return live;
}

}  // namespace followspot
