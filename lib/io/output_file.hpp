#pragma once

#include <filesystem>
#include <string_view>

#include "core/draft.hpp"
#include "io/track_file.hpp"

namespace followspot {

// A file that is written without a buffer, in pieces that arrive whole or not at all.
class OutputFile {
 public:
  OutputFile(const std::filesystem::path& name, WriteMode mode);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // `stopgap` follows the text until the next piece, which must be no shorter, is written over it.
  void append(std::string_view text, std::string_view stopgap = {});
  // Gives the file its final name.
  void commit();

  const std::filesystem::path& path() const { return draft_ ? draft_->path() : name_; }

 private:
  bool write_at_end(std::string_view text) const;

  std::filesystem::path name_;  // the final one
  std::optional<Draft> draft_;
  int descriptor_ = -1;
  bool regular_ = true;  // not a pipe or a device
  int64_t size_ = 0;     // without the stopgap
  std::string stopgap_;
};

}  // namespace followspot
