#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

#include "scene/frame.hpp"

// Values to and from text, the same in every locale.
namespace followspot {

inline constexpr int pixel_decimals = 2;
inline constexpr int score_decimals = 4;

// Rounds, and leaves off trailing zeros.
void append_number(std::string& text, double value, int decimals);
// x,y,width,height
void append_box(std::string& text, const Box& box);
// x,y,confidence
void append_joint(std::string& text, const Joint& joint);

// As 2027-01-02T09:30:00.250000Z.
std::string format_utc(std::chrono::sys_time<Time> time);
std::optional<std::chrono::sys_time<Time>> parse_utc(const std::string& text);

// A finite number that is the whole of the text.
std::optional<double> parse_number(std::string_view text);

// With U+FFFD in the place of bytes that are not UTF-8.
std::string valid_utf8(const std::string& text);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);
// For a message: in quotes, short, and on one line.
std::string excerpt(std::string_view text);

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

}  // namespace followspot
