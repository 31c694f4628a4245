#pragma once

#include <deque>

#include "identity/appearance.hpp"

namespace followspot {

// The appearance of people who are out of sight, by which they can get their id back.
class Gallery {
 public:
  static constexpr size_t capacity = 256;

  struct Entry {
    uint64_t id;
    double last_seen;
    Appearance appearance;
  };

  // Replaces any entry with that id. When full, drops the oldest.
  void remember(Entry entry);
  void forget(uint64_t id);
  void forget_before(double time);
  size_t size() const { return entries_.size(); }

  // Who a newcomer, first seen at `born`, is beyond reasonable doubt; or null.
  const Entry* recognise(const Appearance& newcomer, double born) const;

 private:
  std::deque<Entry> entries_;
};

}  // namespace followspot
