#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// These are the same in every locale.
namespace followspot {

std::string_view trimmed(std::string_view text, std::string_view blanks = " \t");
std::string lower_case(std::string_view text);
// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);
// For a message: in quotes, short, and on one line.
std::string excerpt(std::string_view text);

std::string joined(auto&& texts, std::string_view separator = ", ") {
  std::string all;
  for (std::string_view before; const auto& text : texts) {
    all.append(before).append(text);
    before = separator;
  }
  return all;
}

// For C functions, to which "not given" is NULL.
inline const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace followspot
