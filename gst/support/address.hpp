#pragma once

#include <string>

namespace followspot {

// A camera's URI, with its secrets kept apart.
struct Address {
  // The user and password end at the last '@', so they may hold any character. Throws without a scheme.
  explicit Address(const std::string& uri);

  std::string user, password;  // unescaped
  std::string location;        // the URI without those two, to connect to
  std::string shown;           // the same, with passwords in its path or query masked, for people to read
};

}  // namespace followspot
