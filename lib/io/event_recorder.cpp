#include "io/event_recorder.hpp"

#include <utility>

#include "core/shared_instance.hpp"
#include "core/text.hpp"
#include "io/event_file.hpp"
#include "io/file_series.hpp"
#include "io/output_file.hpp"

namespace followspot {

struct EventRecorder::Shared {
  explicit Shared(const std::string& location) : csv(extension_of(location) == ".csv"), series(location) {}

  const bool csv;
  std::mutex mutex;  // guards the rest
  FileSeries series;
  std::optional<OutputFile> file;  // stays when it is finished, so that no other program takes it meanwhile
  bool is_open = false, is_whole = true;
  int recorders = 0;  // that have not finished
};

EventRecorder::EventRecorder(const std::string& location) {
  require_event_file(location);
  std::error_code ignored;  // writing reports the same fault better
  const std::string key = weakly_canonical(std::filesystem::absolute(location), ignored);
  shared_ = shared_instance<Shared>(key.empty() ? location : key,
                                    [&] { return std::make_unique<Shared>(location); });
  const std::scoped_lock lock(shared_->mutex);
  ++shared_->recorders;
}

std::string EventRecorder::write(const Stamp& now, std::span<const Event> events) {
  Shared& shared = *shared_;
  std::string text;
  for (const Event& event : events) text += shared.csv ? event_csv_row(event) : event_json(event) + '\n';

  const std::scoped_lock lock(shared.mutex);
  if (!std::exchange(joined_, true)) ++shared.recorders;
  if (const auto next = shared.series.next(now, shared.is_open)) {
    if (std::exchange(shared.is_open, false)) shared.file->commit();
    shared.file.emplace(next->name, next->mode);
    shared.is_open = true;
    if (shared.csv) shared.file->append(event_csv_header());
  }
  if (!text.empty()) shared.file->append(text);
  return shared.file->path();
}

void EventRecorder::leave(bool whole) {
  Shared& shared = *shared_;
  const std::scoped_lock lock(shared.mutex);
  if (!std::exchange(joined_, false)) return;
  shared.is_whole &= whole;
  if (--shared.recorders > 0) return;
  const bool was_open = std::exchange(shared.is_open, false);
  if (std::exchange(shared.is_whole, true) && was_open) shared.file->commit();
}

}  // namespace followspot
