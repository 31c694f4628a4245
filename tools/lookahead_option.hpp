#pragma once

#include <CLI/CLI.hpp>

namespace followspot {

// Lets --lookahead be "all", which is an infinite number of seconds.
inline CLI::Validator seconds_or_all() {
  return {[](std::string& text) {
            if (CLI::detail::to_lower(text) == "all") text = "inf";
            return std::string();
          },
          ""};
}

}  // namespace followspot
