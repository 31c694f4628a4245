#include "detection/turns.hpp"

#include <algorithm>

namespace followspot {

// A stream that has not asked for this long has stalled, and no turn is kept for it.
constexpr std::chrono::milliseconds patience{250};

Turns::Place::Place(Turns& turns) : turns_(turns) {
  const std::scoped_lock lock(turns_.mutex_);
  turns_.places_.push_back(this);
}

Turns::Place::~Place() {
  give_back();
  const std::scoped_lock lock(turns_.mutex_);
  turns_.places_.remove(this);
}

bool Turns::Place::try_take(Clock::time_point now) {
  const std::scoped_lock lock(turns_.mutex_);
  const auto is_ahead = [&](const Place* other) {
    return other->refused_ > other->served_ && now - other->refused_ < patience && other->served_ < served_;
  };
  holding_ = std::ranges::count_if(turns_.places_, is_ahead) < turns_.free_;
  turns_.free_ -= holding_;
  (holding_ ? served_ : refused_) = now;
  return holding_;
}

void Turns::Place::give_back() {
  const std::scoped_lock lock(turns_.mutex_);
  turns_.free_ += holding_;
  holding_ = false;
}

}  // namespace followspot
