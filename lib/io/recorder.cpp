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

void Recorder::open(const std::filesystem::path& name, WriteMode mode) {
  writer_.emplace(name, mode);
  name_ = name;
  opened_before_ = true;
  finished_ = false;
}

void Recorder::rotate(std::chrono::sys_seconds now) {
  // Jitter in the frames' times must not take the name back and forth. A clock that was set back does.
  if (is_writing() && now <= latest_ && now > latest_ - std::chrono::minutes(1)) return;
  latest_ = now;
  const std::filesystem::path name = expand(location_, now);
  if (is_writing() && name == name_) return;
  finish();
  if (name.parent_path() != std::filesystem::path(location_).parent_path()) {
    std::error_code error;
    std::filesystem::create_directories(name.parent_path(), error);
    if (error) throw Error("cannot make the folder {}: {}", name.parent_path().string(), error.message());
  }
  open(name, WriteMode::beside);
}

void Recorder::write(const Frame& frame) {
  if (frame.stamp.utc) rotate(std::chrono::floor<std::chrono::seconds>(*frame.stamp.utc));
  if (!is_writing()) open(location_, opened_before_ ? WriteMode::beside : WriteMode::growing);
  writer_->write(frame);
}

void Recorder::finish() {
  if (is_writing()) writer_->finish();
  finished_ = true;
}

void Recorder::abandon() { writer_.reset(); }

}  // namespace followspot
