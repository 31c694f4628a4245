#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "followspot/pose.hpp"

// What is known about one picture of one stream. Every stage reads and writes these records.
namespace [[gnu::visibility("default")]] followspot {

using Time = std::chrono::nanoseconds;

constexpr double to_seconds(Time time) { return std::chrono::duration<double>(time).count(); }
constexpr Time from_seconds(double seconds) {
  return std::chrono::round<Time>(std::chrono::duration<double>(seconds));
}

inline constexpr int max_people = 2000;
inline constexpr float max_coordinate = 1e6F;

// Describes someone's appearance. It has unit length.
using Embedding = std::vector<float>;

// Scales a vector to unit length. Null for one without a direction.
std::shared_ptr<const Embedding> unit_embedding(std::span<const float> vector);

// One map for each of COCO's joints, row by row.
struct Heatmaps {
  int width = 0, height = 0;
  std::vector<float> values;
};

// What one picture shows of one person.
struct Detection {
  Box box;
  float score = 0;
  std::optional<Pose> pose;

  // Shared between copies, so never changed: where `frame_from_heatmap` mirrors, left and right are swapped.
  std::shared_ptr<const Heatmaps> heatmaps;
  Affine frame_from_heatmap;
  std::shared_ptr<const Embedding> embedding;

  // The same in consecutive pictures for as long as the match between them is unambiguous; 0 for none.
  uint64_t tracklet = 0;
};

// Who someone is. A person who leaves and comes back has several tracks, but one identity.
struct Identity {
  uint64_t id = 0;      // from 1; 0 until a track is confirmed
  bool picked = false;  // by an operator
  std::string name;
  bool doubtful = false;  // the id may have passed to someone else, so nothing should rest on it for now

  // An operator's, for the name's strap.
  std::string subtitle;
  std::optional<uint32_t> colour;  // 0xRRGGBB
};

// Where a detection stands in a track, which is one unbroken following of someone.
struct TrackPoint {
  uint64_t track = 0;      // from 1; 0 before a tracker, and in track files
  bool predicted = false;  // placed by the tracker, not seen in this picture
};

// Someone in a frame. The finder fills in the detection, and the tracker the rest.
struct Person : Detection, Identity, TrackPoint {};

enum class FrameState : uint8_t {
  detected,  // the detector ran
  carried,   // the last frame's people were followed into this one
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

  JointLayout layout;           // of every pose in the frame
  std::string embedding_model;  // embeddings compare only within one model
  std::string run;              // set by the tracker: ids are unique within one run
  std::vector<Person> people;
  // Boxes that may hold someone who is not among the people: too faint, or outside the region. For hiding.
  std::vector<Detection> discarded;

  // Also sets the viewport to the whole picture.
  void set_size(int new_width, int new_height);
};

}  // namespace followspot
