#include "web/service.hpp"

#include "io/json.hpp"

namespace followspot {

std::string error_json(const std::exception& error) {
  std::string text = R"({"error":)";
  append_json_string(text, describe(error));
  return text + "}";
}

}  // namespace followspot
