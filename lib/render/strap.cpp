#include "render/strap.hpp"

#include "render/person_graphics.hpp"

namespace followspot {
namespace {

float em_of(const Strap& strap) { return float(strap.lines.front().font_size); }

}  // namespace

std::optional<Point> Strap::pointer_base() const {
  const float em = em_of(*this);
  const Point base = nearest_in(grown(plate, -0.45F * em), target) - outward * (0.3F * em);
  const Point tip = base - outward * (0.3F * em);
  return dot(target - tip, outward) < 0 ? std::optional(base) : std::nullopt;
}

Figure Strap::pointer() const {
  const float em = em_of(*this);
  Figure figure = Pen{colour.faded(opacity), 0.08F * em}.figure();
  if (const std::optional<Point> base = pointer_base()) {
    const Point half{0.17F * em, 0.17F * em}, along = outward * (0.3F * em);
    const float far = smoothstep(0.3F * em, 0.7F * em, length(target - (*base - along)));
    figure.strokes.push_back({*base - half, *base + half, 0.06F * em + 0.5F, 1, length(half)});
    figure.strokes.push_back({*base + along, target, std::max(1.F, 0.055F * em), far});
  }
  return figure;
}

void Strap::draw(Drawing& drawing) const {
  const float corner = 0.3F * em_of(*this);
  const Box core = grown(plate, -corner);
  const Point centre = plate.centre();
  Figure figure = pointer();
  figure.strokes.push_back({{core.x, centre.y}, {core.right(), centre.y}, corner, 1, core.height / 2});
  drawing.push_back({std::move(figure), clip});

  float top = centre.y;
  for (const Line& line : lines) top -= float(line.mask->height) / 2;
  for (const Line& line : lines) {
    const Point origin{std::round(centre.x - float(line.mask->width) / 2), std::floor(top)};
    drawing.push_back({Stencil{line.mask, Affine::translation(origin), ink.faded(opacity)}, clip});
    top += float(line.mask->height);
  }
}

}  // namespace followspot
