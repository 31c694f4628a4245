#pragma once

#include <span>
#include <string>

#include "support/address.hpp"

namespace followspot {

// Errors quote arguments, and a camera's address may have been given in the place of anything.
inline std::string without_passwords(std::string message, std::span<char*> arguments) {
  for (std::string argument : arguments) {
    if (argument.starts_with("--")) argument.erase(0, argument.find('=') + 1);
    const std::string shown = looks_like_address(argument) ? without_secrets(argument) : argument;
    for (size_t at = 0; shown != argument && (at = message.find(argument, at)) != std::string::npos;
         at += shown.size())
      message.replace(at, argument.size(), shown);
  }
  return message;
}

}  // namespace followspot
