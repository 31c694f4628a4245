#pragma once

#include <deque>

#include "identity/portrait.hpp"

namespace followspot {

// The appearance of people who are out of sight, by which they can get their id back.
class Gallery {
 public:
  static constexpr size_t capacity = 256;

  struct Entry {
    uint64_t id;
    double first_seen, last_seen;
    Portrait portrait;
    float rival_similarity = 0;  // the most that someone who was there at the same time resembled them
  };

  // Replaces any entry with that id, unless the portrait shows too little. When full, drops the oldest.
  void remember(Entry entry);
  void forget(uint64_t id);
  void forget_before(double time);
  size_t size() const { return entries_.size(); }

  // Who a newcomer is beyond reasonable doubt; or null.
  const Entry* recognise(const Entry& newcomer) const;

 private:
  std::deque<Entry> entries_;
};

}  // namespace followspot
