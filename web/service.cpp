#include "web/service.hpp"

#include "core/text.hpp"
#include "io/json.hpp"

namespace followspot {

std::optional<bool> parse_switch(std::string_view text) {
  const std::string word = lower_case(text);
  if (word.empty() || word == "1" || word == "true" || word == "yes" || word == "on") return true;
  if (word == "0" || word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::string error_json(const std::exception& error) {
  std::string text = R"({"error":)";
  append_json_string(text, describe(error));
  return text + "}";
}

}  // namespace followspot
