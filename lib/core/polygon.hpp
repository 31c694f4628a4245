#pragma once

#include <string_view>
#include <vector>

#include "core/box.hpp"

namespace followspot {

using Polygon = std::vector<Point>;

// By the even-odd rule.
bool contains(const Polygon& polygon, Point point);

// Reads "x,y x,y x,y; x,y ...": three or more corners for each polygon, and a semicolon between polygons.
std::vector<Polygon> parse_polygons(std::string_view text);

}  // namespace followspot
