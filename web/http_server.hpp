#pragma once

#include <memory>

#include "core/time.hpp"
#include "web/access_control.hpp"
#include "web/service.hpp"

namespace followspot {

struct ServerOptions : Access {
  int port = 8765;  // 0 for any that is free
  int max_clients = 64;
  Time client_timeout = std::chrono::seconds(15);

  bool operator==(const ServerOptions&) const = default;
};

// Runs a Service on a thread of its own. Its functions are for any thread, and never wait for a client.
class HttpServer {
 public:
  // Throws if it may not or cannot listen.
  HttpServer(const ServerOptions& options, Service service);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  int port() const;
  // Without the token.
  std::string url() const;

  // Whether any client would get such a message.
  bool is_wanted(Feed feed, const std::string& camera) const;
  void post(Message message);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace followspot
