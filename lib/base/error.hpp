#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace followspot {

// A failure that the user can act on. Its text is one line that names the cause.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(std::format_string<Arguments...> text, Arguments&&... arguments)
      : std::runtime_error(std::format(text, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace followspot
