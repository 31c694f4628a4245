#include "io/cell_text.hpp"

#include "core/text.hpp"
#include "io/columns.hpp"
#include "io/value_text.hpp"

namespace followspot {

std::string as_cell(const std::string& text) {
  if (text.empty()) return {};
  std::string plain = (column::needs_apostrophe(text) ? "'" : "") + valid_utf8(text);
  // Where a spreadsheet splits at another separator, quotes keep the rest of the text out of a new cell.
  if (plain.find_first_of("\",;|#\t\r\n") == std::string::npos && trimmed(plain) == plain) return plain;
  std::string cell = "\"";
  for (const char c : plain) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string from_cell(std::string_view cell) {
  if (cell.starts_with('\'') && column::needs_apostrophe(cell.substr(1))) cell.remove_prefix(1);
  return std::string(cell);
}

}  // namespace followspot
