#pragma once

#include <map>
#include <span>

#include "render/label.hpp"

namespace followspot {

// One picture's graphics, before the straps are turned into shapes.
struct Graphics {
  // Someone who is drawn.
  struct Drawn {
    size_t frame = 0, index = 0;  // among the frames, and among that one's people
    int tile = 0;
    std::string number;  // their id as a strap would show it
    Colour colour;
  };

  Drawing bodies;
  std::vector<Strap> straps;  // from back to front, over all the bodies
  std::vector<Drawn> people;
};

// Turns the tracks of one picture after another into graphics.
class Overlay {
 public:
  explicit Overlay(const Style& style = {});

  // `frames` are one picture's, in the view's coordinates: one, or one for each stream of a mosaic.
  Drawing draw(std::span<const Frame> frames, Time time, const Style& style);
  // The same, for a browser, which sets text itself.
  Graphics lay_out(std::span<const Frame> frames, Time time, const Style& style);

  // The next picture does not follow from the last.
  void restart();

  // People are forgotten soon after they were last seen.
  size_t people_remembered() const;

 private:
  struct PersonState {
    PersonGraphics graphics;
    Label label;
    Colour colour;
    float presence = 1;  // falls once they are no longer seen
    float light = 0;     // of the spotlight on them
    bool picked = false;
    bool only_lit = false;  // picked, but not among those who are to be drawn
    double last_seen = -1;
  };
  // One stream's part of the picture.
  struct Tile {
    std::string stream, run;
    Box viewport;
    std::map<uint64_t, PersonState> states;
    double last_seen = -1;
  };
  class Pass;

  int tile_of(const Frame& frame);
  std::string prefix_of(int tile) const;

  Typesetter typesetter_;
  Palette palette_;
  std::map<int, Tile> tiles_;
  bool mosaic_ = false;
  Timeline timeline_;
  double now_ = 0;
};

}  // namespace followspot
