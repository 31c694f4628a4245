#include "analysis/framing/rules.hpp"

#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {

float parse_aspect(std::string_view text) {
  const auto number = [](std::string_view part) {
    part = trimmed(part);
    float value = 0;
    const char* end = std::to_address(part.end());
    return std::from_chars(std::to_address(part.begin()), end, value).ptr == end && value > 0 ? value : NAN;
  };
  const size_t mark = text.find_first_of(":/xX");
  const float aspect = number(text.substr(0, mark)) / (mark == text.npos ? 1 : number(text.substr(mark + 1)));
  if (!(aspect >= 0.1F && aspect <= 10))
    throw Error("aspect is {}, but must be a width and a height, as in 9:16, from 1:10 to 10:1",
                excerpt(text));
  return aspect;
}

}  // namespace followspot
