#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace followspot {

inline constexpr const char* out_of_memory = "out of memory";

// In bytes, as set by ulimit -v.
std::optional<uint64_t> address_space_limit();

// Names the cause, and any limit, in an error that comes of too little memory. Others stay as they are.
std::string explain_memory(std::string error);

}  // namespace followspot
