#pragma once

#include <string>

#include "scene/frame.hpp"

namespace followspot {

// Appends a frame as it stands in a .jsonl file, without the line's end.
void append_json(std::string& text, const Frame& frame);

}  // namespace followspot
