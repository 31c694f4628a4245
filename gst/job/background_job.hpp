#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <variant>

#include "job/jobs.hpp"
#include "job/observer.hpp"

namespace followspot {

// A job on a thread of its own, for a program that asks for one frame after another. The video waits while a
// few frames are unread.
class BackgroundJob : private Observer {
 public:
  struct Result {
    Frame frame;
    std::vector<uint8_t> rgb;  // the upright picture, row by row, if pictures are wanted
  };
  struct Notice {
    std::string text;
  };
  struct End {};
  using Item = std::variant<Result, Notice, End>;

  // Starts on the request's first input. Throws if it is wrong.
  BackgroundJob(const RunRequest& request, bool wants_pictures);
  ~BackgroundJob() override { stop(); }
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;

  // Nothing if no item comes in time. If the job has failed, that is thrown in place of the End.
  std::optional<Item> next(Time patience);
  // Does what Ctrl-C does to the command, and waits for the end. From any thread.
  void stop();

 private:
  bool wants_stop() const override { return stopping_.stop_requested(); }
  void notice(const std::string& subject, const std::string& text) override;
  void work(const Job& job, const RunRequest& request);
  void receive(Result result);

  std::stop_source stopping_;
  std::mutex mutex_;  // guards the next three
  std::deque<Item> items_;
  bool ended_ = false;
  std::string failure_;
  std::condition_variable_any changed_;
  std::once_flag joined_;
  std::thread thread_;
};

}  // namespace followspot
