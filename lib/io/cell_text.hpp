#pragma once

#include <string>
#include <string_view>

// Users' text in .csv files, which no spreadsheet may take for a formula or for several cells.
namespace followspot {

std::string as_cell(const std::string& text);
// The text again, from a cell whose quotes a Table has removed.
std::string from_cell(std::string_view cell);

}  // namespace followspot
