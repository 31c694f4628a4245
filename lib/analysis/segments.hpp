#pragma once

#include <span>
#include <vector>

#include "followspot/geometry.hpp"

// The geometry of lines and of zones' edges.
namespace followspot {

struct Segment {
  Point from, to;
};

// Joins each point to the next.
std::vector<Segment> segments_through(std::span<const Point> points);

// To the nearest of them. Infinite if there are none.
float distance(std::span<const Segment> segments, Point point);

// How often a step crosses the segments inwards, less how often outwards. For a segment that runs down the
// picture, inwards is from left to right. A step that ends on a segment, or passes through a joint between
// two, is not counted twice.
int net_crossings(std::span<const Segment> segments, const Segment& step);

}  // namespace followspot
