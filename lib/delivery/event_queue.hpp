#pragma once

#include <vector>

#include "delivery/outbox.hpp"
#include "delivery/receiver.hpp"
#include "delivery/sender.hpp"

namespace followspot {

inline constexpr size_t max_events_waiting = 100'000;

// Brings events to one receiver, in order and at least once, through an outbox. Any thread may use it, and
// only flush() waits for the receiver.
class EventQueue : Sender::Work {
 public:
  // Begins with what an earlier run has left in `folder`.
  EventQueue(std::unique_ptr<Receiver> receiver, const std::filesystem::path& folder);

  void push(std::string json);
  size_t waiting() const;
  // Waits as Sender::flush() does. It is a problem if events are still waiting then.
  void flush(Deadline deadline);
  // What the user should know, each thing once.
  std::vector<std::string> take_problems();

 private:
  bool is_done() const override { return waiting() == 0; }
  void proceed(const std::stop_token& stop) override;
  void close() override { receiver_->close(); }

  const std::unique_ptr<Receiver> receiver_;  // belongs to the sender's thread
  mutable std::mutex mutex_;                  // guards the next four; the sender's is never taken under it
  Outbox outbox_;
  std::vector<std::string> problems_;
  bool overflowed_ = false;  // since the outbox was last empty
  bool unwritable_ = false;  // at the last push
  Sender sender_{*this};
};

}  // namespace followspot
