#include "support/relay.hpp"

#include <utility>

#include "support/guard.hpp"

namespace followspot {

Relay::Relay(GstElement* element)
    : element_(element), thread_([this](const std::stop_token& stop) { run(stop); }) {}

GstFlowReturn Relay::add(Leg leg, size_t limit) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return legs_.size() < limit; });
  if (flow_ != GST_FLOW_OK) return std::exchange(flow_, GST_FLOW_OK);
  legs_.push_back(std::move(leg));
  changed_.notify_all();
  return GST_FLOW_OK;
}

void Relay::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return legs_.empty(); });
}

void Relay::restart() {
  drain();
  const std::scoped_lock lock(mutex_);
  flow_ = GST_FLOW_OK;
}

void Relay::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !legs_.empty(); }) && !stop.stop_requested()) {
    Leg& leg = legs_.front();
    lock.unlock();
    const GstFlowReturn flow = guard(element_, GST_FLOW_ERROR, [&] { return leg(), leg.get_future().get(); });
    lock.lock();
    legs_.pop_front();
    if ((flow_ = flow) != GST_FLOW_OK) legs_.clear();
    changed_.notify_all();
  }
}

}  // namespace followspot
