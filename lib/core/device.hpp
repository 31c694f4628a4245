#pragma once

#include <charconv>
#include <string_view>

#include "core/error.hpp"

namespace followspot {

// Where a user wants a network to run.
struct Device {
  enum Kind { automatic, cpu, cuda };

  Kind kind = automatic;
  int index = 0;

  static Device parse(std::string_view text) {
    if (text == "auto") return {automatic};
    if (text == "cpu") return {cpu};
    if (text == "cuda") return {cuda};
    if (unsigned char index = 0; text.starts_with("cuda:")) {
      const auto [end, problem] = std::from_chars(text.data() + 5, text.data() + text.size(), index);
      if (problem == std::errc() && end == text.data() + text.size()) return {cuda, index};
    }
    throw Error("the device '{}' is not one of auto, cpu, cuda or cuda:N", text);
  }
};

}  // namespace followspot
