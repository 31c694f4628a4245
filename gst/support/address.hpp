#pragma once

#include <string>

namespace followspot {

// A camera's URI, with its secrets kept apart.
struct Address {
  // The user and password end at the last '@', so they may hold any character. Throws without a scheme.
  explicit Address(const std::string& uri);

  std::string user, password;   // unescaped
  std::string location;         // the URI without those two, to connect to
  std::string shown;            // see without_secrets()
  std::string shown_with_user;  // the same, and the user if that is plainly a name
};

// Whether the text is an address, perhaps a mistyped one, rather than the name of a file.
bool looks_like_address(const std::string& text);

// The parts of an address that are known to be harmless: its scheme, host and port, the plain words that its
// path begins with, and parameters such as channel=1. The login is left out, and anything else becomes ***.
std::string without_secrets(const std::string& address);

// Errors quote what the user gave, and an address may have been given in the place of anything. If `given` is
// one, this hides its secrets wherever the message quotes it.
std::string without_secrets_of(const std::string& given, std::string message);

}  // namespace followspot
