#pragma once

#include <span>
#include <string>

#include "support/address.hpp"

namespace followspot {

// Hides the secrets of every address among the arguments.
inline std::string without_passwords(std::string message, std::span<char*> arguments) {
  for (std::string argument : arguments) {
    if (argument.starts_with("--")) argument.erase(0, argument.find('=') + 1);
    message = without_secrets_of(argument, std::move(message));
  }
  return message;
}

}  // namespace followspot
