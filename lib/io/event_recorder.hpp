#pragma once

#include <memory>
#include <span>

#include "core/event.hpp"

namespace followspot {

// Writes a stream's events to `location`, in files that a FileSeries names. The recorders of one process that
// have the same location at the same time share its files.
class EventRecorder {
 public:
  // Throws if the format is unknown.
  explicit EventRecorder(const std::string& location);
  ~EventRecorder() { abandon(); }
  EventRecorder(const EventRecorder&) = delete;
  EventRecorder& operator=(const EventRecorder&) = delete;

  // Also for frames without events, so that a quiet hour has its file. Returns that file's path.
  std::string write(const Stamp& now, std::span<const Event> events);
  // The file replaces an earlier one once all its recorders have finished.
  void finish() { leave(true); }
  // The same, but the file then replaces no earlier one.
  void abandon() { leave(false); }

 private:
  struct Shared;

  void leave(bool whole);

  std::shared_ptr<Shared> shared_;
  bool joined_ = true;
};

}  // namespace followspot
