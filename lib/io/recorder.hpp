#pragma once

#include "io/file_series.hpp"

namespace followspot {

// Writes a stream's frames to `location`, in files that a FileSeries names.
class Recorder {
 public:
  // Throws if the format is unknown. The file is made with the first frame.
  explicit Recorder(const std::string& location, TrackFormat format = TrackFormat::automatic);

  void write(const Frame& frame);
  // Frames that still follow go to a file of their own.
  void finish();
  // The same, but what was written replaces no earlier file.
  void abandon();

  // Of the file that is being written; only after write().
  const std::filesystem::path& path() const { return writer_->path(); }

 private:
  bool is_writing() const { return writer_ && !finished_; }

  FileSeries series_;
  TrackFormat format_;
  std::optional<TrackWriter> writer_;
  bool finished_ = false;  // the writer stays, so that no other takes its file meanwhile
};

}  // namespace followspot
