#pragma once

#include "render/person_graphics.hpp"
#include "render/strap.hpp"
#include "render/style.hpp"
#include "render/typesetter.hpp"

namespace followspot {

// One person's name strap. It stays in the title-safe area, steps aside for others, and fades where there is
// no room.
class Label {
 public:
  // What it says, and who it points at. `unit` is 1 in a viewport of 1920x1080.
  void compose(const std::string& text, const std::string& subtitle, const PersonGraphics& graphics,
               Anchor anchor, const Box& viewport, float unit, Typesetter& typesetter);

  // Finds a place clear of those that are `taken`, and adds its own. Returns false if there is none, unless
  // it must be shown all the same.
  bool place(std::vector<Box>& taken, const Box& viewport, bool essential, Step step);
  void fade(bool shown, const Style& style, Step step);
  bool visible() const { return opacity_ > 0; }

  Strap strap(const Colour& person, float brightness, const Style& style, const Box& viewport) const;

 private:
  Point offset_of(int slot) const;
  Box plate_at(Point offset, const Box& viewport) const;

  std::vector<Strap::Line> lines_;
  int font_size_ = 0;
  Point sides_;
  Point target_, outward_;  // the place that it points at, and the direction from there to it
  float dodge_ = 0;         // sideways, off a face that reaches the top of the picture
  int slot_ = 0;
  Point offset_;  // from its usual place, on the way to its slot
  float opacity_ = 0;
  bool shown_ = false;
};

}  // namespace followspot
