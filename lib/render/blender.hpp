#pragma once

#include "followspot/picture.hpp"
#include "render/band.hpp"

namespace followspot {

// What a picture's colours mean where it has an alpha component.
enum class Alpha { straight, premultiplied };

// Lays a band's painted cells over the picture, and uses them up. A sample that nothing covers keeps its
// exact value.
void blend(Band& band, const Picture& picture, Alpha alpha);

}  // namespace followspot
