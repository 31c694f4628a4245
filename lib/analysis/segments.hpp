#pragma once

#include <span>
#include <vector>

#include "core/box.hpp"

// The geometry of lines and of zones' edges.
namespace followspot {

struct Segment {
  Point from, to;
};

// The picture without its outermost hundredth. Nobody draws exactly on the border, so feet are held to this.
inline Box inside_border(const Box& viewport) {
  return Box::around(viewport.centre(), 0.98F * viewport.width, 0.98F * viewport.height);
}

// Turns fractions of the picture into pixels.
std::vector<Point> in_pixels(std::span<const Point> fractions, const Box& viewport);

// Joins each point to the next.
std::vector<Segment> segments_through(std::span<const Point> points);

// To the nearest of them. Infinite if there are none.
float distance(std::span<const Segment> segments, Point point);

// How often a step crosses the segments inwards, less how often outwards. For a segment that runs down the
// picture, inwards is from left to right. A step that ends on a segment, or passes through a joint between
// two, is not counted twice.
int net_crossings(std::span<const Segment> segments, const Segment& step);

}  // namespace followspot
