#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "core/frame.hpp"
#include "io/track_format.hpp"

// Tracks and detections in files.
namespace followspot {

class Sink;
class Source;

// The most frames that are held in memory at once, and the longest gap in a file: over a day at 30 a second.
inline constexpr int64_t max_frames = 3'000'000;

// The time of a frame whose file gives none.
inline constexpr Time no_time = Time::min();

// When a file gets its name, and what becomes of an earlier one.
enum class WriteMode : uint8_t {
  whole,    // finish() puts it in the earlier one's place; without finish() nothing is left
  growing,  // it grows under its name, or as NAME.partial.EXT until finish() replaces an earlier one
  beside,   // it grows under its name, or under NAME_2.EXT, NAME_3.EXT... where that is taken
};

// The file can be read after each write(), so a kill loses nothing. Only CVAT's is written at the end.
class TrackWriter {
 public:
  explicit TrackWriter(const std::filesystem::path& path, WriteMode mode = WriteMode::whole,
                       TrackFormat format = TrackFormat::automatic);
  ~TrackWriter();
  TrackWriter(const TrackWriter&) = delete;
  TrackWriter& operator=(const TrackWriter&) = delete;

  // Frames come in the order of their numbers. The streams of a mosaic share a number.
  void write(const Frame& frame);
  void finish();

  // Where the data is now.
  const std::filesystem::path& path() const;

 private:
  std::unique_ptr<Sink> sink_;
};

struct ReadOptions {
  double rate = 30;              // frames a second, for files without times
  bool several_streams = false;  // lets a mosaic's file through: its frames share numbers
  bool fill_in = true;           // false gives only the frames and the times that the file states
};

// Gives every frame from number 0 to the last that the file mentions, validated, and empty ones too. Only a
// file that begins past `max_frames`, as a piece of a long recording may, starts at its own first frame.
// Frames of a file with ids have a `run`. A name on one row names that id from the start, and until a row
// gives it another.
class TrackReader {
 public:
  explicit TrackReader(const std::filesystem::path& path, ReadOptions options = {});
  ~TrackReader();
  TrackReader(const TrackReader&) = delete;
  TrackReader& operator=(const TrackReader&) = delete;

  std::optional<Frame> next();
  // Goes back to the first frame.
  void rewind();
  // Whether a frame that the file leaves out is one that it knows nothing of, and not one without people.
  bool lists_empty_frames() const;

 private:
  using Names =
      std::map<std::tuple<std::string, std::string, uint64_t>, std::string>;  // by stream, run and id

  void start();
  void find_first_names();
  void complete_names(Frame& frame);
  void advance();
  Frame empty_frame() const;
  Frame gather();

  std::filesystem::path path_;
  ReadOptions options_;
  std::unique_ptr<Source> source_;
  std::optional<Frame> ahead_;  // the next piece of the file
  Stamp last_{.number = -1};    // of the frame that was given last
  Names first_names_, latest_names_;
};

std::vector<Frame> read_tracks(const std::filesystem::path& path, ReadOptions options = {});

}  // namespace followspot
