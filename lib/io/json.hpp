#pragma once

#include <nlohmann/json.hpp>

#include "core/box.hpp"
#include "core/error.hpp"

// Checked access to parsed JSON, with errors that name the field. Only .cpp files include this.
namespace followspot {

using Json = nlohmann::json;

// What went wrong, without the library's prefix or its echo of the input.
std::string describe(const std::exception& error);

void append_json_string(std::string& text, const std::string& value);

// Null if the field is absent.
const Json& field(const Json& object, const char* name);

double as_number(const Json& value, const char* name);
int64_t as_whole(const Json& value, const char* name, int64_t low, int64_t high);
// A list of `count` numbers, or of any length if `count` is 0.
std::vector<float> as_floats(const Json& value, const char* name, size_t count = 0);
Box as_box(const Json& value, const char* name);

int64_t whole_or(const Json& object, const char* name, int64_t fallback, int64_t low, int64_t high);
float float_or(const Json& object, const char* name, float fallback);
bool flag_or(const Json& object, const char* name, bool fallback);
std::string text_or_empty(const Json& object, const char* name);
const Json& list_or_empty(const Json& object, const char* name);

// Throws if the object is from a later release.
void require_known_version(const Json& object, const char* name);

}  // namespace followspot
