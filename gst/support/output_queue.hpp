#pragma once

#include <gst/gst.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace followspot {

// Finishes and pushes an element's pictures, in order, on a thread of its own. As with a queue, a picture
// never waits for later ones, so it can stall no pipeline that would otherwise run.
class OutputQueue {
 public:
  using Task = std::packaged_task<GstFlowReturn()>;

  explicit OutputQueue(GstElement* element);

  // Queues the task as soon as fewer than `limit` are unfinished. If an earlier task has failed, this returns
  // that result instead, once, and the tasks queued after the failure are dropped.
  GstFlowReturn add(Task task, size_t limit);

  // Waits until all tasks are finished, which is soon while the source pad flushes.
  void drain();
  // Drains the queue, and forgets any failure.
  void restart();

 private:
  void run(const std::stop_token& stop);

  GstElement* element_;
  std::mutex mutex_;        // guards the next two; no task runs while it is held
  std::deque<Task> tasks_;  // the one that runs stays at the front
  GstFlowReturn flow_ = GST_FLOW_OK;
  std::condition_variable_any changed_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace followspot
