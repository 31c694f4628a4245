#include "io/player.hpp"

namespace followspot {

Player::Player(std::filesystem::path path) : path_(std::move(path)) { rewind(); }

void Player::rewind() {
  reader_.emplace(path_, ReadOptions{.several_streams = true});
  ahead_ = reader_->next();
}

std::vector<Frame> Player::at(int64_t number) {
  if (number <= last_) rewind();
  last_ = number;
  std::vector<Frame> frames;
  for (; ahead_ && ahead_->stamp.number <= number; ahead_ = reader_->next()) {
    blank_.stream = ahead_->stream;
    blank_.run = ahead_->run;
    if (ahead_->stamp.number == number) frames.push_back(std::move(*ahead_));
  }
  if (frames.empty()) frames.push_back(blank_);
  return frames;
}

}  // namespace followspot
