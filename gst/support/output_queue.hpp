#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <variant>

#include "support/owned.hpp"

namespace followspot {

// Finishes and pushes an element's pictures, in order, on a thread of its own. As with a queue, a picture
// never waits for later ones, so it can stall no pipeline that would otherwise run.
class OutputQueue {
 public:
  using Task = std::packaged_task<GstFlowReturn()>;

  explicit OutputQueue(GstPad* source);

  // Queues the task as soon as fewer than `limit` are unfinished. If an earlier task has failed, this returns
  // that result instead, once, and the tasks queued after the failure are dropped.
  GstFlowReturn add(Task task, size_t limit);

  // Queues a reference to a serialised event. Returns false instead if there is nothing for it to wait for.
  bool add(GstEvent* event);

  // Waits until all is pushed, which is soon while the source pad flushes. Returns a failure that add() has
  // not.
  GstFlowReturn drain();

 private:
  using Item = std::variant<Task, Owned<GstEvent>>;

  void run(const std::stop_token& stop);
  GstFlowReturn push(Item& item) const;

  GstPad* source_;
  std::mutex mutex_;        // guards the next two; nothing is pushed while it is held
  std::deque<Item> items_;  // the one that is being pushed stays at the front
  GstFlowReturn flow_ = GST_FLOW_OK;
  std::condition_variable_any changed_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace followspot
