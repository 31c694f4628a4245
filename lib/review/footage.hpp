#pragma once

#include <functional>

#include "core/time.hpp"
#include "followspot/picture.hpp"

namespace followspot {

// A video whose frames can be looked at in any order. Times count from its frame 0.
class Footage {
 public:
  struct Facts {
    double rate = 30;
    float width = 0, height = 0;   // upright, in its own pixels
    std::vector<Time> key_frames;  // rising; these and the frames just after them are the quick ones to get
  };

  virtual ~Footage() = default;

  virtual const Facts& facts() const = 0;
  // Lends the nearest frame. Going forward is quickest. Throws if there is none. For one thread at a time.
  virtual void look_at(Time time, const std::function<void(const View&)>& use) = 0;
  // Encodes a region of a frame, scaled to `longest_side`.
  virtual std::string jpeg(const View& view, const Box& region, float longest_side) const = 0;
};

}  // namespace followspot
