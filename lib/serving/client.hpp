#pragma once

#include <libsoup/soup.h>

#include "base/time.hpp"
#include "serving/backlog.hpp"
#include "serving/choices.hpp"

namespace followspot {

// One WebSocket. libsoup would queue without limit in both directions, so this gives it only what the socket
// can take, and hangs up on a client that sends too much.
class Client {
 public:
  static constexpr int max_command_bytes = 4096, max_commands_per_second = 1000;

  Client(SoupWebsocketConnection* connection, GSocket* socket, Feed feed, Choices& choices);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  Feed feed() const { return feed_; }
  bool gone() const {
    return gone_ || soup_websocket_connection_get_state(connection_.get()) == SOUP_WEBSOCKET_STATE_CLOSED;
  }

  void offer(const Message& message) {
    if (message.feed == feed_) backlog_.push(message);
  }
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
  uint64_t bytes_received() const;

  std::shared_ptr<SoupWebsocketConnection> connection_;
  std::shared_ptr<GSocket> socket_;
  Feed feed_;
  Choices& choices_;
  Backlog backlog_;
  bool gone_ = false;

  Clock::time_point last_command_ = Clock::now(), second_began_ = last_command_;
  uint64_t bytes_at_last_command_ = 0;
  int commands_this_second_ = 0;
};

}  // namespace followspot
