#include "render/overlay.hpp"

#include "render/heat.hpp"

namespace followspot {
namespace {

constexpr double state_patience = 0.5, tile_patience = 10;  // seconds unseen before they are forgotten
constexpr float spotlight_fade = 0.3F;
constexpr float body_fade = 0.13F;  // in seconds; any longer, and a runner would leave a skeleton behind
constexpr size_t longest_prefix = 12;

}  // namespace

// Draws one stream of one picture.
class Overlay::Pass {
 public:
  Pass(Overlay& overlay, int tile, const Frame& frame, const Style& style, Step step, Graphics& graphics)
      : overlay_(overlay),
        tile_(tile),
        states_(overlay.tiles_[tile].states),
        frame_(frame),
        style_(style),
        step_(step),
        unit_(std::sqrt(frame.viewport.area() / (1920 * 1080))),
        graphics_(graphics),
        drawing_(graphics.bodies) {}

  // `place` is the frame's among those of its picture.
  void run(size_t place) {
    update_people();
    for (const VisiblePerson& visible : visible_) {
      graphics_.people.push_back({place, size_t(visible.person - frame_.people.data()), tile_,
                                  number_of(*visible.person), visible.state->colour});
    }
    if (style_.spotlight) draw_spotlight();
    for (const VisiblePerson& visible : visible_) draw_ground(visible);
    for (const auto& [id, state] : states_) {
      if (!is_present(state) && state.presence > 0) draw_body(state);
    }
    for (const VisiblePerson& visible : visible_) draw_body(*visible.state);
    place_labels();
    if (style_.labels) draw_labels();
    std::erase_if(states_, [&](const auto& entry) {
      const PersonState& state = entry.second;
      return overlay_.now_ - state.last_seen > state_patience && !state.label.visible() && state.light == 0;
    });
  }

 private:
  struct VisiblePerson {
    const Person* person;
    PersonState* state;
    Step step;
  };

  bool is_shown(const Person& person) const {
    const bool in_view = intersection(grown(person.box, 0.5F), frame_.viewport).area() > 0;
    return in_view && !is_unconfirmed(person, frame_) &&
           (person.picked || (!style_.only_picked && !lacks_name(person)));
  }
  bool lacks_name(const Person& person) const { return style_.only_named && person.name.empty(); }
  std::string number_of(const Person& person) const { return prefix_ + std::to_string(person.id); }

  uint32_t argb_of(const Person& person) const {
    if (style_.colour) return style_.colour;
    return person.colour ? 0xFF000000 | *person.colour
                         : overlay_.palette_.argb_of(person.id, person.name, tile_);
  }
  bool is_present(const PersonState& state) const { return state.last_seen == overlay_.now_; }

  // Finds what is remembered of each person, and orders them from far to near.
  void update_people() {
    const Affine camera = frame_.state == FrameState::skipped ? Affine{} : frame_.now_from_before;
    for (auto& [id, state] : states_) {
      state.graphics.age_trail(camera, overlay_.now_ - to_seconds(style_.trail_length));
    }
    for (const Person& person : frame_.people) {
      if (!is_shown(person)) continue;
      const bool known = person.id != 0 && !is_present(states_[person.id]);  // not if the id comes twice
      PersonState& state = known ? states_[person.id] : strangers_.emplace_back();
      const Step step = known ? step_ : Step{};
      state.last_seen = overlay_.now_;
      state.presence = 1;
      state.picked = person.picked;
      state.only_lit = lacks_name(person);
      state.colour = Colour::from_argb(argb_of(person));
      state.graphics.observe(person, frame_.layout, overlay_.now_, step);
      step.fade(state.light, person.picked, spotlight_fade, spotlight_fade);
      visible_.push_back({&person, &state, step});
    }
    for (auto& [id, state] : states_) {
      if (is_present(state)) continue;
      step_.fade(state.light, false, 0, spotlight_fade);
      step_.fade(state.presence, false, 0, std::min(body_fade, float(to_seconds(style_.fade_out))));
    }
    std::ranges::stable_sort(visible_, {}, [](const VisiblePerson& visible) {
      return std::pair(visible.person->picked, visible.state->graphics.calm_box().bottom());
    });
  }

  // Lines are never under two pixels wide, which would flicker on an interlaced display.
  Pen pen_of(const PersonState& state) const {
    const float radius = std::min(0.45F * unit_ + 0.0058F * state.graphics.size(), 1 + 4 * unit_);
    return {state.colour.faded(state.presence * (1 - dimming_ * (1 - state.light))),
            std::max(1.F, radius * style_.line_scale)};
  }

  void add(Figure figure) {
    if (!figure.strokes.empty()) drawing_.push_back({std::move(figure), frame_.viewport});
  }

  void draw_spotlight() {
    Shade shade;
    float brightest = 0;
    const auto light = [&](const PersonState& state) {
      if (state.light == 0) return;
      const Box box = state.graphics.calm_box();
      const float margin = 0.55F * state.graphics.size();
      shade.pools.push_back(
          {Box::around(box.centre(), 1.3F * box.width + margin, 1.2F * box.height + margin), state.light});
      brightest = std::max(brightest, state.light);
    };
    for (const auto& [id, state] : states_) light(state);
    std::ranges::for_each(strangers_, light);
    for (Pool& pool : shade.pools) pool.strength /= brightest;
    dimming_ = style_.spotlight_dimming * smoothstep(0, 1, brightest);
    shade.colour = black.faded(dimming_);
    if (dimming_ > 0) drawing_.push_back({std::move(shade), frame_.viewport});
  }

  void draw_ground(const VisiblePerson& visible) {
    const PersonState& state = *visible.state;
    const Pen pen = pen_of(state);
    if (style_.trails && !state.only_lit)
      add(state.graphics.trail(pen, overlay_.now_, to_seconds(style_.trail_length)));
    if (style_.spotlight && state.light > 0)
      add(state.graphics.halo({pen.colour.faded(state.light), pen.radius}));
    if (style_.heatmaps && !state.only_lit && visible.person->heatmaps)
      draw_heat(*visible.person, frame_.viewport, drawing_);
  }

  void draw_body(const PersonState& state) {
    if (state.only_lit) return;
    const PersonGraphics& graphics = state.graphics;
    const Pen pen = pen_of(state);
    if (style_.boxes || (style_.skeletons && !graphics.has_pose())) add(graphics.box(pen));
    if (style_.skeletons && graphics.has_pose()) {
      add(graphics.skeleton(pen));
      add(graphics.joints(pen));
    }
  }

  // Labels are placed in turn, and the first get the best places: those of people who are picked, then
  // named, then there the longest.
  void place_labels() {
    std::ranges::stable_sort(visible_, {}, [](const VisiblePerson& visible) {
      return std::tuple(!visible.person->picked, visible.person->name.empty(), visible.person->id);
    });
    std::vector<Box> taken;
    for (const auto& [person, state, step] : visible_) {
      bool shown = style_.labels && (person->id != 0 || !person->name.empty()) && !state->only_lit &&
                   !person->doubtful;
      if (shown) {
        const bool named = !person->name.empty();
        state->label.compose(named ? person->name : number_of(*person), named ? person->subtitle : "",
                             state->graphics, style_.anchor, frame_.viewport, unit_, overlay_.typesetter_);
        shown = state->label.place(taken, frame_.viewport, person->picked || named, step);
      }
      // In doubt it goes at once: a fade would show the name on what may be the wrong person.
      state->label.fade(shown, style_, person->doubtful ? Step{} : step);
    }
    for (auto& [id, state] : states_) {
      if (!is_present(state)) state.label.fade(false, style_, step_);
    }
  }

  void draw_labels() {
    const auto draw = [&](uint64_t id, const PersonState& state) {
      if (!state.label.visible()) return;
      const float brightness = 1 - 0.7F * dimming_ * (1 - state.light);
      Strap& strap =
          graphics_.straps.emplace_back(state.label.strap(state.colour, brightness, style_, frame_.viewport));
      strap.tile = tile_;
      strap.id = id;
      strap.picked = state.picked;
    };
    for (const auto& [id, state] : states_) {
      if (!is_present(state)) draw(id, state);
    }
    std::for_each(visible_.rbegin(), visible_.rend(),
                  [&](const VisiblePerson& visible) { draw(visible.person->id, *visible.state); });
  }

  Overlay& overlay_;
  int tile_;
  std::map<uint64_t, PersonState>& states_;
  const Frame& frame_;
  const Style& style_;
  Step step_;
  float unit_;  // 1 at 1920x1080
  Graphics& graphics_;
  Drawing& drawing_;
  std::string prefix_ = overlay_.prefix_of(tile_);

  std::deque<PersonState> strangers_;  // people who cannot be recognised in the next picture
  std::vector<VisiblePerson> visible_;
  float dimming_ = 0;
};

// The first text takes long, as fonts are found and loaded. Better now than on a live picture.
Overlay::Overlay(const Style& style) {
  typesetter_.set_font(style.font);
  if (style.labels) typesetter_.set("0", 16, 100);
}

Drawing Overlay::draw(std::span<const Frame> frames, Time time, const Style& style) {
  Graphics graphics = lay_out(frames, time, style);
  for (const Strap& strap : graphics.straps) strap.draw(graphics.bodies);
  return std::move(graphics.bodies);
}

Graphics Overlay::lay_out(std::span<const Frame> frames, Time time, const Style& style) {
  timeline_.advance(time);
  const double seconds = std::clamp(timeline_.step(), 1e-3, 60.0);
  now_ += seconds;
  typesetter_.set_font(style.font);
  mosaic_ |= frames.size() > 1;
  std::erase_if(tiles_, [&](const auto& entry) { return now_ - entry.second.last_seen > tile_patience; });

  std::vector<std::pair<int, Step>> plan;
  for (const Frame& frame : frames) {
    const int index = tile_of(frame);
    Tile& tile = tiles_[index];
    const bool continues = tile.last_seen >= 0 && !frame.cut && frame.run == tile.run;
    if (!continues) tile = {frame.stream, frame.run};
    tile.viewport = frame.viewport;
    tile.last_seen = now_;
    plan.emplace_back(index, continues ? Step{float(seconds)} : Step{});
  }
  Graphics graphics;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].viewport.area() >= 1)
      Pass(*this, plan[i].first, frames[i], style, plan[i].second, graphics).run(i);
  }
  return graphics;
}

// The same stream can be in a mosaic twice, and streams need not have names, so the best fit counts.
int Overlay::tile_of(const Frame& frame) {
  int index = 0, best = 0;
  for (const auto& [candidate, tile] : tiles_) {
    if (tile.last_seen == now_ || (mosaic_ && tile.stream != frame.stream)) continue;
    const int fit = 1 + int(tile.viewport == frame.viewport) + 2 * int(tile.run == frame.run);
    if (fit > best) index = candidate, best = fit;
  }
  if (best > 0) return index;
  while (tiles_.contains(index)) ++index;
  return index;
}

// In a mosaic, an id comes after its stream's name, or after a letter where that name would not do.
std::string Overlay::prefix_of(int tile) const {
  if (!mosaic_) return {};
  const std::string& stream = tiles_.at(tile).stream;
  const auto namesakes =
      std::ranges::count(tiles_, stream, [](const auto& entry) { return entry.second.stream; });
  if (namesakes == 1 && !stream.empty() && stream.size() <= longest_prefix) return stream + ":";
  return std::string(1 + tile / 26, char('A' + tile % 26));
}

void Overlay::restart() {
  tiles_.clear();
  mosaic_ = false;
}

size_t Overlay::people_remembered() const {
  size_t count = 0;
  for (const auto& [index, tile] : tiles_) count += tile.states.size();
  return count;
}

}  // namespace followspot
