#pragma once

#include <functional>
#include <span>

#include "core/frame.hpp"
#include "web/http_server.hpp"

namespace followspot {

// Serves tracks and pages from a thread of its own. Its functions are for one other thread, and never wait
// for a client.
class Server {
 public:
  // Throws if it may not or cannot listen.
  explicit Server(const ServerOptions& options);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  int port() const;
  // Of the operator's page, without the token.
  std::string url() const;

  // Writes the operators' picks and names into a frame.
  void apply_choices(Frame& frame);

  // Whether an operator is watching, and is due a new picture.
  bool wants_picture() const;

  // Sends one picture's frames, which are upright and whose pixels are `aspect` times as wide as high. Give
  // `make_jpeg` only when a picture is wanted. It runs on another thread.
  void publish(std::span<const Frame> frames, float aspect, std::function<std::string()> make_jpeg = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace followspot
