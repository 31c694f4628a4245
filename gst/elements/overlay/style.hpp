#pragma once

#include <map>

#include "render/style.hpp"

namespace followspot {

// The style that poseoverlay has with these properties, whose "draw-" may be left off. Other names are passed
// over. Throws for a bad value.
Style overlay_style(const std::map<std::string, std::string>& properties);

}  // namespace followspot
