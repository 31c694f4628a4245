#pragma once

#include <deque>
#include <memory>
#include <string>

namespace followspot {

enum class Feed {
  tracks,    // each frame's line, for programs
  graphics,  // each picture's frames with their colours, for the overlay page
  preview,   // the same with a JPEG after it, for the operator's page
};

struct Message {
  Feed feed;
  std::shared_ptr<const std::string> text;  // one copy for all clients
  std::string camera;
};

// Messages that wait their turn. When there are too many, the oldest are lost.
class Backlog {
 public:
  // The newest is kept whatever its size.
  explicit Backlog(size_t max_bytes) : max_bytes_(max_bytes) {}

  void push(Message message) {
    bytes_ += message.text->size();
    messages_.push_back(std::move(message));
    while (bytes_ > max_bytes_ && messages_.size() > 1) pop();
  }

  Message pop() {
    Message message = std::move(messages_.front());
    messages_.pop_front();
    bytes_ -= message.text->size();
    return message;
  }

  bool empty() const { return messages_.empty(); }

 private:
  size_t max_bytes_, bytes_ = 0;
  std::deque<Message> messages_;
};

}  // namespace followspot
