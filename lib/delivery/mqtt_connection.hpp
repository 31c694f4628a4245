#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "delivery/endpoint.hpp"

namespace followspot {

struct MqttMessage {
  std::string topic, payload;
  bool retained = false;
};

// One connection to a broker, in MQTT 3.1.1. One thread at a time may use it. Its functions throw when the
// connection fails, and soon after `stop` is requested; it is then of no more use.
class MqttConnection {
 public:
  // An empty `client_id` gets a random one. The broker publishes `will` if the connection breaks.
  MqttConnection(const Endpoint& broker, const std::string& client_id, const std::optional<MqttMessage>& will,
                 const std::stop_token& stop);

  // With QoS 1. Returns once the broker has confirmed it.
  void publish(const MqttMessage& message, const std::stop_token& stop);
  // Does not wait. It must be called every few seconds.
  void keep_alive();
  // Without this the broker publishes the will.
  void disconnect();

 private:
  struct Client;

  void configure(const Endpoint& broker, const std::optional<MqttMessage>& will) const;
  void open_socket(const Endpoint& broker, const std::stop_token& stop) const;
  void exchange_until(const std::function<bool()>& is_done, const std::stop_token& stop);
  void check(int result) const;
  [[noreturn]] void fail(std::string_view reason) const;

  std::string shown_;
  std::shared_ptr<Client> client_;
};

}  // namespace followspot
