#pragma once

#include <stop_token>
#include <string>

namespace followspot {

// Where events are sent. One thread at a time may use it, and no message of its shows a secret.
class Receiver {
 public:
  virtual ~Receiver() = default;

  // The same for as long as events that wait are meant for it. It is safe as the name of a file.
  virtual std::string identity() const = 0;
  // Returns once the receiver has confirmed the event. Throws otherwise, and soon after `stop` is requested.
  virtual void send(const std::string& json, const std::stop_token& stop) = 0;
  // Called now and then while there is nothing to send.
  virtual void keep_alive() {}
  virtual void close() {}
};

}  // namespace followspot
