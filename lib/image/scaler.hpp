#pragma once

#include "followspot/picture.hpp"

namespace followspot {

// Where a chroma sample stands among the pixels of a row that it serves.
enum class ChromaSiting { centred, left };

// Fills `target` with `region` of `source`, which may begin and end at any fraction of a pixel. Both have the
// same format. The filter is bicubic, widened where it shrinks. The fields of an interlaced picture stay
// apart.
void crop_and_scale(const Picture& source, const Box& region, const Picture& target, ChromaSiting siting);

}  // namespace followspot
