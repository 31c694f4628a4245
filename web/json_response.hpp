#pragma once

#include "io/json.hpp"
#include "web/service.hpp"

// Only .cpp files include this.
namespace followspot {

// Bytes that are not UTF-8, as in a file's name, become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline Response json_response(const Json& json) { return {json_text(json)}; }

}  // namespace followspot
