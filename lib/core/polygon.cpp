#include "core/polygon.hpp"

#include <sstream>
#include <string>

#include "core/error.hpp"

namespace followspot {

bool contains(const Polygon& polygon, Point point) {
  bool inside = false;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Point a = polygon[i], b = polygon[(i + 1) % polygon.size()];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
      inside = !inside;
    }
  }
  return inside;
}

std::vector<Polygon> parse_polygons(std::string_view text) {
  std::vector<Polygon> polygons;
  std::istringstream all{std::string(text)};
  for (std::string part; std::getline(all, part, ';');) {
    std::istringstream corners(part);
    corners.imbue(std::locale::classic());
    Polygon polygon;
    while (!(corners >> std::ws).eof()) {
      Point& corner = polygon.emplace_back();
      char comma = 0;
      if (!(corners >> corner.x >> comma >> corner.y) || comma != ',') {
        throw Error("corner {} of the polygon '{}' is not written x,y", polygon.size(), part);
      }
    }
    if (polygon.empty()) continue;
    if (polygon.size() < 3) throw Error("the polygon '{}' needs at least three corners", part);
    polygons.push_back(std::move(polygon));
  }
  return polygons;
}

}  // namespace followspot
