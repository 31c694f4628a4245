#pragma once

#include <map>

#include "core/frame.hpp"

namespace followspot {

// Notices, in the frames of one run of a tracker, when someone is recognised as an earlier person: their
// track goes on, and their id changes.
class IdChanges {
 public:
  void observe(const Frame& frame);
  // What the person who had this id is called now.
  uint64_t current(uint64_t id) const;

 private:
  std::map<uint64_t, uint64_t> id_of_track_, successors_;
};

}  // namespace followspot
