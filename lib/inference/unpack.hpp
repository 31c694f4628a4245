#pragma once

#include <string>
#include <string_view>

namespace followspot {

// The file called `name` in a zip or tar archive, in whichever of its folders.
std::string unpack(std::string_view bytes, const std::string& name, size_t max_bytes);

}  // namespace followspot
