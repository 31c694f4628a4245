#pragma once

#include <optional>
#include <string>

#include "render/drawing.hpp"

namespace followspot {

// Someone's name strap as it stands in one picture.
struct Strap {
  struct Line {
    std::string text;
    int font_size = 0;
    std::shared_ptr<const Mask> mask;
  };

  std::vector<Line> lines;  // the name, and perhaps a second line
  Box plate, clip;
  Point target, outward;  // the place that it points at, and the direction from there to it
  Colour colour, ink;
  float opacity = 1;
  bool shown = true;  // or else it is fading out

  int tile = 0;
  uint64_t id = 0;
  bool picked = false;

  // The middle of the pointer, which is a square on its corner. There is none if the target is too near.
  std::optional<Point> pointer_base() const;
  // The pointer, and a line from there if the plate has had to move away.
  Figure pointer() const;
  void draw(Drawing& drawing) const;
};

}  // namespace followspot
