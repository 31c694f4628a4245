#pragma once

#include "followspot/picture.hpp"
#include "render/hiding/cover.hpp"

namespace followspot {

enum class HidingStyle { blur, pixelate, solid };

// Replaces every sample that a cover touches. All that is kept of them is a grid of mean colours, of five
// bits for each component and four cells across the cover's shorter side; `solid` keeps nothing. So unlike a
// true blur, this leaves no detail that could be sharpened back.
void obscure(const View& view, std::vector<Cover> covers, HidingStyle style);

}  // namespace followspot
