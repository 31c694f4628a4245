#include "io/recorder.hpp"

#include <ctime>
#include <iomanip>
#include <sstream>

#include "core/error.hpp"

namespace followspot {
namespace {

std::string expand(const std::string& pattern, std::chrono::sys_seconds time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm local{};
  localtime_r(&seconds, &local);
  std::ostringstream name;
  name << std::put_time(&local, pattern.c_str());
  return name.str();
}

}  // namespace

Recorder::Recorder(std::string location) : location_(std::move(location)) { require_track_file(location_); }

void Recorder::rotate(std::chrono::sys_seconds now) {
  // Jitter in the frames' times must not take the name back and forth. A clock that was set back does.
  if (writer_ && now <= latest_ && now > latest_ - std::chrono::minutes(1)) return;
  latest_ = now;
  const std::filesystem::path name = expand(location_, now);
  if (writer_ && name == name_) return;
  finish();
  if (name.parent_path() != std::filesystem::path(location_).parent_path()) {
    std::error_code error;
    std::filesystem::create_directories(name.parent_path(), error);
    if (error) throw Error("cannot make the folder {}: {}", name.parent_path().string(), error.message());
  }
  writer_.emplace(name, WriteMode::beside);
  name_ = name;
}

void Recorder::write(const Frame& frame) {
  if (frame.stamp.utc) rotate(std::chrono::floor<std::chrono::seconds>(*frame.stamp.utc));
  if (!writer_) {
    writer_.emplace(location_, finished_before_ ? WriteMode::beside : WriteMode::growing);
    name_ = location_;
  }
  writer_->write(frame);
}

void Recorder::finish() {
  if (writer_) writer_->finish();
  abandon();
}

void Recorder::abandon() {
  finished_before_ |= writer_.has_value();
  writer_.reset();
}

}  // namespace followspot
