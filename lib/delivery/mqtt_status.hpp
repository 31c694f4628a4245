#pragma once

#include "delivery/mqtt_connection.hpp"
#include "delivery/mqtt_topics.hpp"
#include "delivery/sender.hpp"

namespace followspot {

// Keeps one camera's state and counts on a broker, as retained messages. Only the latest values matter, so
// nothing waits on disk. It has a connection of its own, whose will says that this camera is offline.
class MqttStatus : Sender::Work {
 public:
  MqttStatus(Endpoint broker, const std::string& stream, bool online, Counts counts);

  void set(bool online, const Counts& counts);
  void flush(Deadline deadline) { sender_.flush(deadline); }
  std::string take_problem() { return sender_.take_problem(); }

 private:
  struct Status {
    bool online = false;
    Counts counts;

    bool operator==(const Status&) const = default;
  };

  bool is_done() const override;
  void proceed(const std::stop_token& stop) override;
  void close() override;
  void publish(MqttConnection& connection, const Status& status, const std::stop_token& stop);

  const Endpoint broker_;
  const MqttTopics topics_;

  // These belong to the sender's thread.
  std::unique_ptr<MqttConnection> connection_;
  RetainedMessages retained_;  // by the broker, as far as is known

  mutable std::mutex mutex_;  // guards the next two; the sender's is never taken under it
  Status wanted_;
  std::optional<Status> published_;
  Sender sender_{*this};
};

}  // namespace followspot
