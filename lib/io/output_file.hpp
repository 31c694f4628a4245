#pragma once

#include <filesystem>
#include <string_view>

#include "core/draft.hpp"
#include "io/track_file.hpp"

namespace followspot {

// A file that is written without a buffer, in pieces that arrive whole or not at all. While this exists,
// a second one for the same file is refused, in any process. The name "-" is standard output.
class OutputFile {
 public:
  OutputFile(const std::filesystem::path& name, WriteMode mode);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // `stopgap` follows the text until the next piece, which must be no shorter, is written over it.
  void append(std::string_view text, std::string_view stopgap = {});
  // Gives the file its final name.
  void commit();

  const std::filesystem::path& path() const { return draft_ ? draft_->path() : name_; }

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    ~Descriptor() { reset(); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    int get() const { return value_; }
    void reset(int value = -1);

   private:
    int value_ = -1;
  };

  void open_locked(Descriptor& descriptor, const std::filesystem::path& path) const;
  bool write_at_end(std::string_view text) const;

  std::filesystem::path name_;  // the final one
  std::optional<Draft> draft_;
  Descriptor file_, earlier_;  // the second only holds the lock on the file that the draft will replace
  bool regular_ = true;        // not a pipe or a device
  int64_t size_ = 0;           // without the stopgap
  std::string stopgap_;
};

}  // namespace followspot
