#pragma once

#include <string>

#include "core/frame.hpp"

namespace followspot {

// Appends a frame as it stands in a .jsonl file, without the line's end.
void append_json(std::string& text, const Frame& frame);

}  // namespace followspot
