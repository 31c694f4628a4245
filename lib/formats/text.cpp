#include "formats/text.hpp"

#include <charconv>
#include <sstream>

#include "base/error.hpp"
#include "formats/codec.hpp"

namespace followspot {

// In integers, which is several times as fast as formatting a float.
void append_number(std::string& text, double value, int decimals) {
  for (int i = 0; i < decimals; ++i) value *= 10;
  if (!(std::abs(value) < 9e18)) throw Error("{} cannot be written to a track file", value);
  auto digits = uint64_t(std::llround(std::abs(value)));
  if (value < 0 && digits != 0) text += '-';
  for (; decimals > 0 && digits % 10 == 0; --decimals) digits /= 10;

  std::array<char, 24> buffer;
  char* first = buffer.end();
  for (int place = 0; digits != 0 || place <= decimals; ++place, digits /= 10) {
    if (place == decimals && place > 0) *--first = '.';
    *--first = char('0' + digits % 10);
  }
  text.append(first, buffer.end() - first);
}

void append_box(std::string& text, const Box& box) {
  for (const float value : {box.x, box.y, box.width}) {
    append_number(text, value, pixel_decimals);
    text += ',';
  }
  append_number(text, box.height, pixel_decimals);
}

void append_joint(std::string& text, const Joint& joint) {
  for (const float value : {joint.x, joint.y}) {
    append_number(text, value, pixel_decimals);
    text += ',';
  }
  append_number(text, joint.confidence, score_decimals);
}

std::string format_utc(std::chrono::sys_time<Time> time) {
  return std::format("{:%FT%T}Z", std::chrono::floor<std::chrono::microseconds>(time));
}

std::optional<std::chrono::sys_time<Time>> parse_utc(const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  std::chrono::sys_time<std::chrono::microseconds> time;
  if (!std::chrono::from_stream(stream, "%FT%TZ", time)) return std::nullopt;
  // Nanoseconds reach only to the year 2262.
  if (abs(time.time_since_epoch()) > std::chrono::years(290)) return std::nullopt;
  return time;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = std::tolower(c, std::locale::classic());
  return result;
}

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

std::string excerpt(std::string_view text) {
  constexpr size_t longest = 40;
  std::string result(text.substr(0, longest));
  std::ranges::replace_if(result, [](char c) { return !std::isprint(c, std::locale::classic()); }, '?');
  return std::format("\"{}{}\"", result, text.size() > longest ? "..." : "");
}

std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw Error("cannot read {}: {}", path.string(), error.message());
  if (!is_regular_file(status)) throw Error("cannot read {}: it is not a regular file", path.string());
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  return file;
}

LineReader::LineReader(const std::filesystem::path& path) : path_(path), file_(open_input(path)) {}

bool LineReader::next(std::string& line) {
  std::filebuf& bytes = *file_.rdbuf();
  if (bytes.sgetc() == EOF) return false;
  ++position_.line;
  line.clear();
  int c = 0;
  while ((c = bytes.sbumpc()) != EOF && c != '\n' && c != '\r') {
    if (c == 0) fail("this is not UTF-8 text; save the file as UTF-8");
    if (line.size() == max_line_bytes) fail(std::format("it is over {} MB long", max_line_bytes >> 20));
    line += char(c);
  }
  unterminated_ = c == EOF;
  position_.offset += std::ssize(line) + !unterminated_;
  if (c == '\r' && bytes.sgetc() == '\n') bytes.sbumpc(), ++position_.offset;
  if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  return true;
}

void LineReader::seek(Position position) {
  if (position.offset != position_.offset) file_.rdbuf()->pubseekpos(position.offset);
  position_ = position;
}

void LineReader::fail(std::string_view problem) const {
  throw Error("{}, line {}: {}", path_.string(), position_.line, problem);
}

}  // namespace followspot
