#include "drawing/overlay.hpp"

#include "drawing/heat.hpp"

namespace followspot {
namespace {

constexpr double member_patience = 0.5, tile_patience = 10;  // seconds unseen before they are forgotten
constexpr float spotlight_fade = 0.3F;
constexpr float body_fade = 0.13F;  // softens a miss, and is over before a runner has left their skeleton
constexpr size_t longest_prefix = 12;

}  // namespace

// Draws one stream of one picture.
class Overlay::Pass {
 public:
  Pass(Overlay& overlay, int tile, const Frame& frame, const Style& style, Step step, Drawing& drawing)
      : overlay_(overlay),
        tile_(tile),
        members_(overlay.tiles_[tile].members),
        frame_(frame),
        style_(style),
        step_(step),
        unit_(std::sqrt(frame.viewport.area() / (1920 * 1080))),
        drawing_(drawing) {}

  void run() {
    cast();
    if (style_.spotlight) draw_spotlight();
    for (const Role& role : roles_) draw_ground(role);
    for (const auto& [id, member] : members_) {
      if (!is_present(member) && member.presence > 0) draw_body(member);
    }
    for (const Role& role : roles_) draw_body(*role.member);
    place_labels();
    if (style_.labels) draw_labels();
    std::erase_if(members_, [&](const auto& entry) {
      const Member& member = entry.second;
      return overlay_.now_ - member.last_seen > member_patience && !member.label.visible() &&
             member.light == 0;
    });
  }

 private:
  struct Role {
    const Person* person;
    Member* member;
    Step step;
  };

  bool is_shown(const Person& person) const {
    const bool in_view = intersection(grown(person.box, 0.5F), frame_.viewport).area() > 0;
    return in_view && !is_unconfirmed(person, frame_) && (person.picked || !style_.only_picked);
  }
  bool is_present(const Member& member) const { return member.last_seen == overlay_.now_; }

  // Finds what is remembered of each person, and orders them from far to near.
  void cast() {
    const Affine camera = frame_.state == FrameState::skipped ? Affine{} : frame_.now_from_before;
    for (auto& [id, member] : members_) {
      member.actor.age_trail(camera, overlay_.now_ - to_seconds(style_.trail_length));
    }
    for (const Person& person : frame_.people) {
      if (!is_shown(person)) continue;
      const bool known = person.id != 0 && !is_present(members_[person.id]);  // not if the id comes twice
      Member& member = known ? members_[person.id] : strangers_.emplace_back();
      const Step step = known ? step_ : Step{};
      member.last_seen = overlay_.now_;
      member.presence = 1;
      member.colour = Colour::from_argb(
          style_.colour ? style_.colour : overlay_.palette_.argb_of(person.id, person.name, tile_));
      member.actor.observe(person, overlay_.now_, step);
      step.fade(member.light, person.picked, spotlight_fade, spotlight_fade);
      roles_.push_back({&person, &member, step});
    }
    for (auto& [id, member] : members_) {
      if (is_present(member)) continue;
      step_.fade(member.light, false, 0, spotlight_fade);
      step_.fade(member.presence, false, 0, std::min(body_fade, float(to_seconds(style_.fade_out))));
    }
    std::ranges::stable_sort(roles_, {}, [](const Role& role) {
      return std::pair(role.person->picked, role.member->actor.calm_box().bottom());
    });
  }

  // Lines are never under two pixels wide, which would flicker on an interlaced display.
  Pen pen_of(const Member& member) const {
    const float radius = std::min(0.45F * unit_ + 0.0058F * member.actor.size(), 1 + 4 * unit_);
    return {member.colour.faded(member.presence * (1 - dimming_ * (1 - member.light))),
            std::max(1.F, radius * style_.line_scale)};
  }

  void add(Figure figure) {
    if (!figure.strokes.empty()) drawing_.push_back({std::move(figure), frame_.viewport});
  }

  void draw_spotlight() {
    Shade shade;
    float brightest = 0;
    const auto light = [&](const Member& member) {
      if (member.light == 0) return;
      const Box box = member.actor.calm_box();
      const float margin = 0.55F * member.actor.size();
      shade.pools.push_back(
          {Box::around(box.centre(), 1.3F * box.width + margin, 1.2F * box.height + margin), member.light});
      brightest = std::max(brightest, member.light);
    };
    for (const auto& [id, member] : members_) light(member);
    std::ranges::for_each(strangers_, light);
    for (Pool& pool : shade.pools) pool.strength /= brightest;
    dimming_ = style_.spotlight_dimming * smoothstep(0, 1, brightest);
    shade.colour = black.faded(dimming_);
    if (dimming_ > 0) drawing_.push_back({std::move(shade), frame_.viewport});
  }

  void draw_ground(const Role& role) {
    const Member& member = *role.member;
    const Pen pen = pen_of(member);
    if (style_.trails) add(member.actor.trail(pen, overlay_.now_, to_seconds(style_.trail_length)));
    if (style_.spotlight && member.light > 0)
      add(member.actor.halo({pen.colour.faded(member.light), pen.radius}));
    if (style_.heatmaps && role.person->heatmaps) draw_heat(*role.person, frame_.viewport, drawing_);
  }

  void draw_body(const Member& member) {
    const Actor& actor = member.actor;
    const Pen pen = pen_of(member);
    if (style_.boxes || (style_.skeletons && !actor.has_pose())) add(actor.box(pen));
    if (style_.skeletons && actor.has_pose()) {
      add(actor.skeleton(pen));
      add(actor.joints(pen));
    }
  }

  // Those who choose first keep the best places: the picked, the named, then those who have been there
  // longest.
  void place_labels() {
    std::ranges::stable_sort(roles_, {}, [](const Role& role) {
      return std::tuple(!role.person->picked, role.person->name.empty(), role.person->id);
    });
    const std::string prefix = overlay_.prefix_of(tile_);
    std::vector<Box> taken;
    for (const auto& [person, member, step] : roles_) {
      bool shown = style_.labels && (person->id != 0 || !person->name.empty());
      if (shown) {
        const std::string text = person->name.empty() ? prefix + std::to_string(person->id) : person->name;
        member->label.compose(text, member->actor, style_.anchor, frame_.viewport, unit_,
                              overlay_.typesetter_);
        shown = member->label.place(taken, frame_.viewport, person->picked || !person->name.empty(), step);
      }
      member->label.fade(shown, style_, step);
    }
    for (auto& [id, member] : members_) {
      if (!is_present(member)) member.label.fade(false, style_, step_);
    }
  }

  void draw_labels() {
    const auto draw = [&](const Member& member) {
      const float brightness = 1 - 0.7F * dimming_ * (1 - member.light);
      if (member.label.visible())
        member.label.draw(member.colour, brightness, style_, frame_.viewport, drawing_);
    };
    for (const auto& [id, member] : members_) {
      if (!is_present(member)) draw(member);
    }
    std::for_each(roles_.rbegin(), roles_.rend(), [&](const Role& role) { draw(*role.member); });
  }

  Overlay& overlay_;
  int tile_;
  std::map<uint64_t, Member>& members_;
  const Frame& frame_;
  const Style& style_;
  Step step_;
  float unit_;  // 1 at 1920x1080
  Drawing& drawing_;

  std::deque<Member> strangers_;  // people who cannot be recognised in the next picture
  std::vector<Role> roles_;
  float dimming_ = 0;
};

// The first text takes long, as fonts are found and loaded. Better now than on a live picture.
Overlay::Overlay(const Style& style) {
  typesetter_.set_font(style.font);
  if (style.labels) typesetter_.set("0", 16, 100);
}

Drawing Overlay::draw(std::span<const Frame> frames, Time time, const Style& style) {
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
  Drawing drawing;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].viewport.area() >= 1)
      Pass(*this, plan[i].first, frames[i], style, plan[i].second, drawing).run();
  }
  return drawing;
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
  for (const auto& [index, tile] : tiles_) count += tile.members.size();
  return count;
}

}  // namespace followspot
