#pragma once

#include <deque>
#include <memory>
#include <string>

#include "followspot/frame.hpp"

namespace followspot {

enum class Feed {
  tracks,    // each frame's line, for programs
  graphics,  // each picture's shapes and straps, for the overlay page
  preview,   // the desk's graphics and people with a JPEG after them, for the operator's page
  pictures,  // every camera's graphics with a JPEG after them, for the watching page
};

struct Message {
  Feed feed;
  std::shared_ptr<const std::string> text;  // one copy for all clients
  std::string camera;
  std::shared_ptr<const std::vector<Frame>> frames;  // in place of the text, where each client gets its own

  size_t bytes() const {
    if (text) return text->size();
    size_t sum = 0;
    for (const Frame& frame : *frames) sum += sizeof(Frame) + frame.people.size() * sizeof(Person);
    return sum;
  }
};

// Messages that wait their turn. When there are too many, the oldest are lost.
class Backlog {
 public:
  // The newest is kept whatever its size.
  explicit Backlog(size_t max_bytes) : max_bytes_(max_bytes) {}

  void push(Message message) {
    bytes_ += message.bytes();
    messages_.push_back(std::move(message));
    while (bytes_ > max_bytes_ && messages_.size() > 1) pop();
  }

  Message pop() {
    Message message = std::move(messages_.front());
    messages_.pop_front();
    bytes_ -= message.bytes();
    return message;
  }

  bool empty() const { return messages_.empty(); }

 private:
  size_t max_bytes_, bytes_ = 0;
  std::deque<Message> messages_;
};

}  // namespace followspot
