#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/embedding.hpp"
#include "core/pose.hpp"
#include "core/time.hpp"

// What is known about one picture of one stream. Every stage reads and writes this.
namespace followspot {

inline constexpr int max_people = 2000;
inline constexpr float max_coordinate = 1e6F;

// One map for each joint, row by row.
struct Heatmaps {
  int width = 0, height = 0;
  std::vector<float> values;
};

struct Person {
  Box box;
  float score = 0;
  std::optional<Pose> pose;

  // Shared between copies, so never changed: where `frame_from_heatmap` mirrors, left and right are swapped.
  std::shared_ptr<const Heatmaps> heatmaps;
  Affine frame_from_heatmap;
  std::shared_ptr<const Embedding> embedding;

  uint64_t tracklet = 0;   // stays the same while frames match unambiguously; 0 for none
  uint64_t id = 0;         // from 1; 0 until a track is confirmed
  bool predicted = false;  // placed by the tracker, not seen in this picture
  bool picked = false;     // by an operator
  std::string name;
};

enum class FrameState : uint8_t {
  detected,  // the detector ran
  carried,   // the last poses placed the crops
  skipped,   // no inference
};

// Where a picture stands in its stream.
struct Stamp {
  int64_t number = 0;  // from 0
  Time time{0};
  std::optional<std::chrono::sys_time<Time>> utc;  // on live sources
  std::string timecode;                            // empty for none
};

struct Frame {
  std::string stream;
  Stamp stamp;
  int width = 0, height = 0;  // of the picture that the coordinates refer to; 0 if unknown
  Box viewport;               // the part of it that shows this stream: all of it, except in a mosaic

  FrameState state = FrameState::detected;
  bool cut = false;
  Affine now_from_before;   // the camera's motion since the last frame that was not skipped
  bool exhaustive = false;  // no stage may save work on this frame

  std::string embedding_model;
  std::string run;  // set by the tracker: ids are unique within one run
  std::vector<Person> people;

  void set_size(int new_width, int new_height);
};

// Seen by a tracker, but not yet given an id. Drawings, and formats that hold either tracks or detections,
// leave them out.
inline bool is_unconfirmed(const Person& person, const Frame& frame) {
  return person.id == 0 && !frame.run.empty();
}

// Moves everything into another picture's coordinates. The caller sets the new `width` and `height`.
void transform(Person& person, const Affine& new_from_old);
void transform(Frame& frame, const Affine& new_from_old);

// Throws if a number is not finite or out of range, or if there are too many people.
void validate(const Frame& frame);

}  // namespace followspot
