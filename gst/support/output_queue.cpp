#include "support/output_queue.hpp"

#include <utility>

#include "support/guard.hpp"

namespace followspot {

OutputQueue::OutputQueue(GstElement* element)
    : element_(element), thread_([this](const std::stop_token& stop) { run(stop); }) {}

GstFlowReturn OutputQueue::add(Task task, size_t limit) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return tasks_.size() < limit; });
  if (flow_ != GST_FLOW_OK) return std::exchange(flow_, GST_FLOW_OK);
  tasks_.push_back(std::move(task));
  changed_.notify_all();
  return GST_FLOW_OK;
}

void OutputQueue::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return tasks_.empty(); });
}

void OutputQueue::restart() {
  drain();
  const std::scoped_lock lock(mutex_);
  flow_ = GST_FLOW_OK;
}

void OutputQueue::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    Task& task = tasks_.front();
    lock.unlock();
    const GstFlowReturn flow =
        guard(element_, GST_FLOW_ERROR, [&] { return task(), task.get_future().get(); });
    lock.lock();
    tasks_.pop_front();
    if ((flow_ = flow) != GST_FLOW_OK) tasks_.clear();
    changed_.notify_all();
  }
}

}  // namespace followspot
