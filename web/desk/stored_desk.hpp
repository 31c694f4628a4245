#pragma once

#include <thread>

#include "web/desk/desk.hpp"
#include "web/desk/people_list.hpp"

namespace followspot {

struct DeskOptions {
  bool direct = false;  // unless the state file says otherwise
  std::string people, state_file;

  bool operator==(const DeskOptions&) const = default;
};

// A desk with its files. A thread of its own saves the state and reads the list again when they change, so
// the video never waits for a disk.
class StoredDesk : public Desk {
 public:
  struct List {
    int revision = 0;
    std::vector<ListedPerson> people;
  };

  // Throws if either file cannot be used.
  explicit StoredDesk(DeskOptions options);

  std::shared_ptr<const List> list() const;
  // Why a file has stopped working. Empty if none has.
  std::string problem() const;

 private:
  void read_list();
  void save_state();
  void keep_up(const std::stop_token& stop);

  const DeskOptions options_;
  // These two belong to the thread.
  std::optional<std::filesystem::file_time_type> list_written_;
  std::optional<Choices> saved_;

  mutable std::mutex files_mutex_;  // guards these two
  std::shared_ptr<const List> list_ = std::make_shared<List>();
  std::string problem_;

  std::jthread thread_;
};

}  // namespace followspot
