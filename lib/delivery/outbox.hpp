#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "io/output_file.hpp"

namespace followspot {

// Events that wait for a receiver, oldest first, in memory and on disk. The files hold one JSON object to a
// line. A line that has been delivered has its opening brace overwritten, and a file that has been is
// removed. One thread at a time may use it.
class Outbox {
 public:
  struct Item {
    uint64_t number = 0;  // rises from one to the next
    std::string json;
  };

  // Takes a numbered folder inside `folder` that no other outbox has, and what was left waiting there.
  Outbox(const std::filesystem::path& folder, size_t capacity);

  size_t size() const { return entries_.size(); }
  bool is_full() const { return size() >= capacity_; }
  const Item& front() const { return entries_.front(); }
  const std::filesystem::path& folder() const { return folder_; }

  // A full outbox drops its oldest. If this throws, the event waits in memory only.
  void push(std::string json);
  // Does nothing if that item has been dropped meanwhile.
  void pop(uint64_t number);

 private:
  struct Entry : Item {
    uint64_t file = 0;  // 0 if it could not be written
    int64_t offset = 0;
  };

  void claim(const std::filesystem::path& folder);
  void load();
  std::filesystem::path path_of(uint64_t file) const;

  size_t capacity_;
  std::filesystem::path folder_;
  std::unique_ptr<FILE, int (*)(FILE*)> lock_{nullptr, fclose};
  std::deque<Entry> entries_;
  uint64_t last_number_ = 0, last_file_ = 0;
  std::optional<OutputFile> writing_;  // the last file, unless it is from an earlier run
  int64_t written_ = 0;                // bytes in it
};

}  // namespace followspot
