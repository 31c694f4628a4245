#pragma once

#include <libsoup/soup.h>

#include "core/owned.hpp"
#include "core/time.hpp"
#include "web/metered_stream.hpp"
#include "web/service.hpp"

namespace followspot {

// One WebSocket. libsoup would queue without limit, so this gives it only what the socket can take.
class Client {
 public:
  static constexpr int max_command_bytes = 4096, max_commands_per_second = 1000;

  Client(SoupWebsocketConnection* connection, MeteredStream stream, Subscription subscription,
         const Service& service);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  const Subscription& subscription() const { return subscription_; }
  bool gone() const {
    return gone_ || soup_websocket_connection_get_state(connection_.get()) == SOUP_WEBSOCKET_STATE_CLOSED;
  }

  // Keeps the message if it is one that this client has asked for.
  void offer(const Message& message);
  // Sends what it can without waiting. Returns whether that was all.
  bool serve();
  void close_when_served();

 private:
  using Clock = std::chrono::steady_clock;

  static void on_message(SoupWebsocketConnection* connection, int type, GBytes* bytes,
                         gpointer self) noexcept;
  void receive(std::string_view command);
  bool is_open() const;
  bool can_write() const;

  Owned<SoupWebsocketConnection> connection_;
  MeteredStream stream_;
  Subscription subscription_;
  const Service& service_;
  Backlog backlog_;
  bool gone_ = false;

  Clock::time_point second_began_ = Clock::now();
  int commands_this_second_ = 0;
};

}  // namespace followspot
