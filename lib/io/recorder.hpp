#pragma once

#include "io/track_file.hpp"

namespace followspot {

// Writes a stream's frames to `location`. Frames with a wall-clock time are live and cannot be had again, so
// they replace no file, and strftime codes in `location` spread them over files by local time.
class Recorder {
 public:
  // Throws if the format is unknown. The file is made with the first frame.
  explicit Recorder(std::string location);

  void write(const Frame& frame);
  // Frames that still follow go to a file of their own.
  void finish();
  // The same, but what was written replaces no earlier file.
  void abandon();

  // Of the file that is being written; only after write().
  const std::filesystem::path& path() const { return writer_->path(); }

 private:
  bool is_writing() const { return writer_ && !finished_; }
  void open(const std::filesystem::path& name, WriteMode mode);
  void rotate(std::chrono::sys_seconds now);

  std::string location_;
  std::optional<TrackWriter> writer_;
  std::string name_;                 // what `location_` stood for when the writer was made
  std::chrono::sys_seconds latest_;  // of the frames so far
  bool opened_before_ = false;
  bool finished_ = false;  // the writer stays, so that no other takes its file meanwhile
};

}  // namespace followspot
