#include "io/recorder.hpp"

namespace followspot {

Recorder::Recorder(const std::string& location, TrackFormat format)
    : series_(location), format_(require_track_file(location, format)) {}

void Recorder::write(const Frame& frame) {
  if (const auto next = series_.next(frame.stamp, is_writing())) {
    finish();
    writer_.emplace(next->name, next->mode, format_);
    finished_ = false;
  }
  writer_->write(frame);
}

void Recorder::finish() {
  if (is_writing()) writer_->finish();
  finished_ = true;
}

void Recorder::abandon() { writer_.reset(); }

}  // namespace followspot
