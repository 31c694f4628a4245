#include "web/desk/stored_desk.hpp"

#include <condition_variable>

#include "core/file_identity.hpp"
#include "web/desk/state_file.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

constexpr auto interval = std::chrono::milliseconds(250);

Choices first_choices(const DeskOptions& options) {
  protect_inputs({options.people}, {options.state_file});
  std::error_code error;
  const bool stored = fs::exists(options.state_file, error) && !fs::is_empty(options.state_file, error);
  return stored ? read_choices(options.state_file) : Choices{.direct = options.direct};
}

}  // namespace

StoredDesk::StoredDesk(DeskOptions options) : Desk(first_choices(options)), options_(std::move(options)) {
  read_list();
  save_state();
  if (!options_.people.empty() || !options_.state_file.empty())
    thread_ = std::jthread([this](const std::stop_token& stop) { keep_up(stop); });
}

std::shared_ptr<const StoredDesk::List> StoredDesk::list() const {
  const std::scoped_lock lock(files_mutex_);
  return list_;
}

std::string StoredDesk::problem() const {
  const std::scoped_lock lock(files_mutex_);
  return problem_;
}

void StoredDesk::read_list() {
  if (options_.people.empty()) return;
  std::error_code error;  // reading reports the same fault better
  const auto written = fs::last_write_time(options_.people, error);
  if (!error && written == list_written_) return;
  auto fresh = std::make_shared<const List>(List{list()->revision + 1, read_people_list(options_.people)});
  set_captions({fresh->people.begin(), fresh->people.end()});
  list_written_ = written;
  const std::scoped_lock lock(files_mutex_);
  list_ = std::move(fresh);
}

void StoredDesk::save_state() {
  if (options_.state_file.empty()) return;
  Choices now = choices();
  if (now == saved_) return;
  write_choices(options_.state_file, now);
  saved_ = std::move(now);
}

void StoredDesk::keep_up(const std::stop_token& stop) {
  std::condition_variable_any sleep;
  for (bool last = false; !last;) {
    std::unique_lock lock(files_mutex_);
    sleep.wait_for(lock, stop, interval, [] { return false; });
    lock.unlock();
    last = stop.stop_requested();
    std::string problem;
    for (const auto work : {&StoredDesk::read_list, &StoredDesk::save_state}) {
      try {
        (this->*work)();
      } catch (const std::exception& error) {
        problem = error.what();
      }
    }
    lock.lock();
    problem_ = std::move(problem);
  }
}

}  // namespace followspot
