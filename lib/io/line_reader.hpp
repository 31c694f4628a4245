#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace followspot {

inline constexpr size_t max_line_bytes = 16 << 20;

// The lines of a UTF-8 file, whatever their ends.
class LineReader {
 public:
  struct Position {
    int64_t offset = 0, line = 0;
  };

  explicit LineReader(const std::filesystem::path& path);

  bool next(std::string& line);
  // Whether the file ended before the last line did.
  bool unterminated() const { return unterminated_; }

  Position position() const { return position_; }
  void seek(Position position);

  // Throws `problem`, after the file's name and the last line's number.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  Position position_;
  bool unterminated_ = false;
};

// Throws unless it is a regular file that can be read.
std::ifstream open_input(const std::filesystem::path& path);

// Of a file that holds a secret. Throws if that line is empty.
std::string first_line(const std::filesystem::path& path);

}  // namespace followspot
