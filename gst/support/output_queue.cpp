#include "support/output_queue.hpp"

#include <utility>

#include "support/guard.hpp"

namespace followspot {

OutputQueue::OutputQueue(GstPad* source)
    : source_(source), thread_([this](const std::stop_token& stop) { run(stop); }) {}

GstFlowReturn OutputQueue::add(Task task, size_t limit) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return items_.size() < limit; });
  if (flow_ != GST_FLOW_OK) return std::exchange(flow_, GST_FLOW_OK);
  items_.emplace_back(std::move(task));
  changed_.notify_all();
  return GST_FLOW_OK;
}

bool OutputQueue::add(GstEvent* event) {
  const std::scoped_lock lock(mutex_);
  if (items_.empty()) return false;
  items_.emplace_back(share(event));
  return true;
}

GstFlowReturn OutputQueue::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return items_.empty(); });
  return std::exchange(flow_, GST_FLOW_OK);
}

GstFlowReturn OutputQueue::push(Item& item) const {
  if (auto* task = std::get_if<Task>(&item))
    return guard(GST_PAD_PARENT(source_), GST_FLOW_ERROR,
                 [&] { return (*task)(), task->get_future().get(); });
  gst_pad_push_event(source_, std::get<Owned<GstEvent>>(item).release());
  return GST_FLOW_OK;
}

void OutputQueue::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !items_.empty(); }) && !stop.stop_requested()) {
    Item& item = items_.front();
    lock.unlock();
    const GstFlowReturn flow = push(item);
    lock.lock();
    items_.pop_front();
    if (flow != GST_FLOW_OK) {
      flow_ = flow;
      std::erase_if(items_, [](const Item& later) { return std::holds_alternative<Task>(later); });
    }
    changed_.notify_all();
  }
}

}  // namespace followspot
