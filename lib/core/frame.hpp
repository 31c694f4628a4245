#pragma once

#include "core/embedding.hpp"
#include "core/pose.hpp"
#include "core/time.hpp"
#include "followspot/frame.hpp"

// What the stages do alike with a Frame.
namespace followspot {

// Seen by a tracker, but not yet given an id. Drawings, and formats that hold either tracks or detections,
// leave them out.
inline bool is_unconfirmed(const Person& person, const Frame& frame) {
  return person.id == 0 && !frame.run.empty();
}

// An id other than 0 that is there more than once, or 0.
uint64_t repeated_id(std::vector<uint64_t> ids);

// Moves everything into another picture's coordinates. The caller sets the new `width` and `height`.
void transform(Detection& detection, const Affine& new_from_old, const JointLayout& layout = {});
void transform(Frame& frame, const Affine& new_from_old);

// Throws if a number is not finite or out of range, a pose does not fit the layout, or there are too many
// people.
void validate(const Frame& frame);

}  // namespace followspot
