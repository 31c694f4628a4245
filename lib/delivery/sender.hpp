#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace followspot {

using Deadline = std::chrono::steady_clock::time_point;

// A thread that talks to a receiver, so that nobody else waits for it. It tries again after any failure, with
// pauses that grow.
class Sender {
 public:
  // What is to be sent. The thread calls it, and so does flush() for is_done().
  class Work {
   public:
    virtual ~Work() = default;
    virtual bool is_done() const = 0;
    // Does a part of the work, or with none to do keeps the connection alive. Throws if that fails, and soon
    // after `stop` is requested.
    virtual void proceed(const std::stop_token& stop) = 0;
    // The thread's last call.
    virtual void close() {}
  };

  // `work` must outlast this.
  explicit Sender(Work& work);

  // There is more to do.
  void wake();
  // Cuts a pause short, and waits until the work is done or has failed again.
  void flush(Deadline deadline);
  // Why sending fails. It is given once, until the reason changes or something has been sent.
  std::string take_problem();

 private:
  void run(const std::stop_token& stop);

  Work& work_;
  std::mutex mutex_;  // guards the rest; Work::is_done() is called while it is held
  std::condition_variable_any changed_;
  bool hurry_ = false;
  uint64_t failures_ = 0;
  std::string problem_, untold_;
  std::jthread thread_;
};

}  // namespace followspot
