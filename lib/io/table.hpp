#pragma once

#include <optional>
#include <vector>

#include "io/line_reader.hpp"

namespace followspot {

// Rows of cells as programs, people and spreadsheets save them: with commas, semicolons, tabs, bars or spaces
// between them, with quotes, and with a decimal point or comma.
class Table {
 public:
  // Numbers come at least five to a row. Words may come alone, and have spaces in them.
  enum class Content { numbers, words };

  explicit Table(const std::filesystem::path& path, Content content = Content::numbers);

  // Moves to the next row that holds anything.
  bool next();
  // Counts the empty cells at the row's end too.
  int size() const { return size_; }
  // Empty for a column that the row does not have.
  std::string_view cell(int column) const {
    return column >= 0 && column < size_ ? cells_[column] : std::string_view();
  }

  bool is_number(int column) const;
  // `name` is the column's, for the error.
  double number(int column, std::string_view name, double low, double high) const;
  int64_t whole(int column, std::string_view name, int64_t low, int64_t high) const;

  LineReader& lines() { return lines_; }
  const LineReader& lines() const { return lines_; }

 private:
  void choose_separator(Content content);
  void choose_decimal_mark();
  size_t read_quoted(size_t at, std::string& cell);
  void split();
  std::optional<double> parse(std::string_view text) const;

  LineReader lines_;
  std::string line_;
  std::vector<std::string> cells_;  // the first size_ are this row's; the rest keep their memory
  int size_ = 0;
  char separator_ = ',';
  char decimal_mark_ = 0;  // 0 if no number shows which it is
};

}  // namespace followspot
