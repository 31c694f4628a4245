#pragma once

#include <map>
#include <string>

#include "core/zones.hpp"
#include "delivery/endpoint.hpp"

namespace followspot {

// Payloads by topic.
using RetainedMessages = std::map<std::string, std::string>;

// The topics of one stream.
class MqttTopics {
 public:
  static constexpr const char *online = "online", *offline = "offline";

  // The broker's path is the prefix. Throws if no topic may begin with it.
  MqttTopics(const Endpoint& broker, const std::string& stream);

  std::string events() const { return base_ + "/events"; }
  std::string state() const { return base_ + "/state"; }
  // Stands for the stream among all that use the broker: at most 23 letters and digits, as a client's id.
  std::string id() const { return "followspot" + digest_of(base_); }

  // The camera's state and its counts.
  RetainedMessages values(bool is_online, const Counts& counts) const;
  // What tells Home Assistant of those, and of the events.
  RetainedMessages discovery(const Counts& counts) const;

 private:
  std::string zone(const std::string& name) const;
  std::string line(const std::string& name, const char* direction) const;

  std::string stream_, base_;
};

}  // namespace followspot
