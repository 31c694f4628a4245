#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/event.hpp"
#include "core/zones.hpp"
#include "delivery/endpoint.hpp"

namespace followspot {

class EventQueue;
class MqttStatus;

// Each may be empty.
struct DeliveryOptions {
  std::string webhook;  // a URL, or a file whose first line is one
  std::string webhook_token_file;
  std::string mqtt, mqtt_password_file;
  std::string ca_file;
  std::string outbox;  // a folder; by default in the user's state folder
};

// Sends events to a webhook and a broker, and cameras' states to the broker. All in one process that have the
// same receiver share its queue. One thread at a time may use it, and only flush() waits for the network.
class Delivery {
 public:
  // Throws if an option is bad, but not if a receiver is down.
  explicit Delivery(const DeliveryOptions& options);
  ~Delivery();
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;

  // Gives the event its key, if there is any receiver.
  void send(Event& event);
  void set_status(const std::string& stream, bool online, const Counts& counts);
  // Gives the receivers that long to take all that waits, unless they fail sooner.
  void flush(Time patience);

  // Counted once for each receiver.
  int64_t waiting() const;
  // What the user should know, each thing once.
  std::vector<std::string> take_problems();

 private:
  std::optional<Endpoint> broker_;
  std::vector<std::shared_ptr<EventQueue>> queues_;
  std::map<std::string, std::shared_ptr<MqttStatus>> statuses_;  // by stream
};

}  // namespace followspot
