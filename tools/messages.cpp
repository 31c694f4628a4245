#include "messages.hpp"

#include <unistd.h>

#include <format>
#include <iostream>

namespace followspot {

void report(const std::string& label, const std::string& text) {
  std::cerr << std::format("{}followspot: {}: {}\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", label, text);
}

}  // namespace followspot
