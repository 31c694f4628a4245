#include "render/label.hpp"

namespace followspot {
namespace {

// Places to try, best first: sideways and outward from the usual one, in the plate's own size.
constexpr std::array<Point, 12> slots{{{0, 0},
                                       {-0.3F, 0},
                                       {0.3F, 0},
                                       {0, 0.6F},
                                       {-0.7F, 0},
                                       {0.7F, 0},
                                       {0, 1.2F},
                                       {-0.7F, 1.2F},
                                       {0.7F, 1.2F},
                                       {0, 1.8F},
                                       {-1.15F, 0.3F},
                                       {1.15F, 0.3F}}};

constexpr float smallest_font = 11, widest_in_ems = 18;
constexpr float subtitle_scale = 0.7F;

// EBU R 95 keeps graphics 5% from each edge.
Box title_safe(const Box& viewport) {
  return Box::around(viewport.centre(), 0.9F * viewport.width, 0.9F * viewport.height);
}

// A size in the font's description is fixed. Otherwise labels are smaller on people who are far away.
float font_size_for(float person_size, float unit, float described) {
  if (described > 0) return std::clamp(described * unit, 6.F, 300 * unit + 6);
  return std::max(smallest_font, std::clamp(12 * unit + 0.04F * person_size, 18 * unit, 32 * unit));
}

}  // namespace

void Label::compose(const std::string& text, const std::string& subtitle, const PersonGraphics& graphics,
                    Anchor anchor, const Box& viewport, float unit, Typesetter& typesetter) {
  // The size changes only once it is clearly wrong, so that it does not go back and forth.
  const float size = font_size_for(graphics.size(), unit, typesetter.font_size());
  const float tolerance = typesetter.font_size() > 0 ? 0 : 0.1F * size;
  if (std::abs(size - float(font_size_)) > tolerance) font_size_ = int(std::lround(size));
  const auto em = float(font_size_);
  const Box safe = title_safe(viewport);
  const int widest = int(std::clamp(safe.width - 2 * em, em, widest_in_ems * em));
  lines_ = {{text, font_size_}};
  if (!subtitle.empty()) lines_.push_back({subtitle, int(std::lround(subtitle_scale * em))});
  Point block{0, subtitle.empty() ? 0 : 0.15F * em};
  for (Strap::Line& line : lines_) {
    line.mask = typesetter.set(line.text, line.font_size, widest);
    block = {std::max(block.x, float(line.mask->width)), block.y + float(line.mask->height)};
  }
  const auto even = [](float side) { return 2 * std::round(side / 2); };
  sides_.y = even(block.y + 0.2F * em);
  sides_.x = std::max(sides_.y, even(block.x + 0.7F * em));

  static constexpr std::array<Point, 4> directions{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
  outward_ = directions[size_t(anchor)];
  const Box box = graphics.calm_box();
  target_ = box.centre() + Point{outward_.x * box.width / 2, outward_.y * box.height / 2};
  if (anchor == Anchor::above) target_ = graphics.crown();
  target_ = nearest_in(grown(safe, -0.3F * em), target_ + outward_ * (0.15F * em));

  const float squeeze = anchor == Anchor::above ? safe.y + sides_.y + 0.3F * em - target_.y : 0;
  const float side = dodge_ != 0 && visible() ? dodge_ : viewport.centre().x - target_.x;
  dodge_ =
      std::copysign(smoothstep(0, sides_.y, squeeze) * (1.2F * graphics.head_radius() + sides_.x / 2), side);
}

Point Label::offset_of(int slot) const {
  const Point steps = Point{outward_.y, outward_.x} * slots[slot].x + outward_ * slots[slot].y;
  return {steps.x * sides_.x, steps.y * sides_.y};
}

// On whole pixels, which keeps the text sharp.
Box Label::plate_at(Point offset, const Box& viewport) const {
  const float gap = 0.3F * float(font_size_);
  const Point away{outward_.x * (sides_.x / 2 + gap), outward_.y * (sides_.y / 2 + gap)};
  const Box safe = title_safe(viewport);
  const Box room =
      Box::around(safe.centre(), safe.width - sides_.x - 2 * gap, safe.height - sides_.y - 2 * gap);
  const Point centre = nearest_in(room, target_ + away + offset + Point{dodge_, 0});
  return Box::around({std::round(centre.x), std::round(centre.y)}, sides_.x, sides_.y);
}

bool Label::place(std::vector<Box>& taken, const Box& viewport, bool essential, Step step) {
  const auto is_free = [&](int slot, float margin) {
    const Box plate = grown(plate_at(offset_of(slot), viewport), margin * sides_.y);
    return std::ranges::none_of(taken,
                                [&](const Box& other) { return intersection(plate, other).area() > 0; });
  };
  // It leaves its slot only when it is hit, or when a better one has room to spare, so it does not dither.
  const bool fresh = std::isinf(step.seconds);
  const bool stays = visible() && is_free(slot_, 0);
  const int choices = stays ? slot_ : int(slots.size());
  const float margin = stays ? 0.5F : visible() || fresh || essential ? 0.08F : 0.25F;
  int slot = 0;
  while (slot < choices && !is_free(slot, margin)) ++slot;
  if (slot < choices) {
    slot_ = slot;
  } else if (!stays && !essential) {
    return false;
  }
  (visible() ? step : Step{}).ease(offset_, offset_of(slot_), 0.1F);
  taken.push_back(plate_at(offset_of(slot_), viewport));
  return true;
}

void Label::fade(bool shown, const Style& style, Step step) {
  shown_ = shown;
  step.fade(opacity_, shown, float(to_seconds(style.fade_in)), float(to_seconds(style.fade_out)));
}

Strap Label::strap(const Colour& person, float brightness, const Style& style, const Box& viewport) const {
  const Colour colour = style.label_colour ? Colour::from_argb(style.label_colour) : person;
  const Colour ink = style.text_colour ? Colour::from_argb(style.text_colour) : legible_on(colour);
  return {.lines = lines_,
          .plate = plate_at(offset_, viewport),
          .clip = viewport,
          .target = target_,
          .outward = outward_,
          .colour = colour.dimmed(brightness),
          .ink = ink.dimmed(brightness),
          .opacity = smoothstep(0, 1, opacity_),
          .shown = shown_};
}

}  // namespace followspot
