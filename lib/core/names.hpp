#pragma once

#include <algorithm>
#include <string>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {

inline constexpr int max_name_length = 200;  // characters

// A name as someone has typed it, in UTF-8, without the blanks around it. Throws unless it is one short line.
inline std::string checked_name(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }))
    throw Error("a name must be one line, without control characters");
  const auto size = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
  if (size > max_name_length)
    throw Error("the name has {} characters, but the limit is {}", size, max_name_length);
  return std::string(trimmed(text));
}

}  // namespace followspot
