#include "render/typesetter.hpp"

#include <pango/pangocairo.h>

#include <map>
#include <tuple>
#include <utility>

#include "core/owned.hpp"

namespace followspot {

// clang-format off
template <> struct Release<cairo_t> : ReleaseWith<cairo_destroy> {};
template <> struct Release<cairo_font_options_t> : ReleaseWith<cairo_font_options_destroy> {};
template <> struct Release<cairo_surface_t> : ReleaseWith<cairo_surface_destroy> {};
template <> struct Release<hb_blob_t> : ReleaseWith<hb_blob_destroy> {};
template <> struct Release<PangoFontDescription> : ReleaseWith<pango_font_description_free> {};
// clang-format on

namespace {

constexpr size_t generation_bytes = 4 << 20;
constexpr size_t max_text_bytes = 1024;  // far more than fits on a label

Mask render(PangoLayout* layout, int size) {
  PangoRectangle ink, line;
  pango_layout_get_pixel_extents(layout, &ink, &line);
  // Slanted letters overhang their line. Stacked accents could do so without end, and are cut.
  const int overhang = std::clamp(std::max(line.x - ink.x, ink.x + ink.width - line.x - line.width), 0, size);
  Mask mask{cairo_format_stride_for_width(CAIRO_FORMAT_A8, std::max(line.width + 2 * overhang, 1)),
            std::clamp(line.height, 1, 3 * size)};
  mask.values.resize(size_t(mask.width) * mask.height);
  const auto surface = adopt(cairo_image_surface_create_for_data(mask.values.data(), CAIRO_FORMAT_A8,
                                                                 mask.width, mask.height, mask.width));
  const auto cairo = adopt(cairo_create(surface.get()));
  const int left = (mask.width - line.width) / 2 - line.x;
  cairo_move_to(cairo.get(), left, -line.y);
  pango_cairo_show_layout(cairo.get(), layout);
  cairo_surface_flush(surface.get());
  return mask;
}

}  // namespace

struct Typesetter::State {
  using Cache = std::map<std::tuple<std::string, int, int>, std::shared_ptr<const Mask>>;

  Owned<PangoLayout> layout;
  std::string description;
  Owned<PangoFontDescription> font = adopt(pango_font_description_new());
  float font_size = 0;
  // When the young generation is full it becomes the old one, so text that is not asked for again drops out.
  Cache young, old;
  size_t young_bytes = 0, old_bytes = 0;
};

Typesetter::Typesetter() : state_(std::make_unique<State>()) {
  // The default font map belongs to one thread, and streaming threads come and go.
  const auto fonts = adopt(pango_cairo_font_map_new());
  const auto context = adopt(pango_font_map_create_context(fonts.get()));
  const auto options = adopt(cairo_font_options_create());
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options(context.get(), options.get());

  state_->layout = adopt(pango_layout_new(context.get()));
  pango_layout_set_single_paragraph_mode(state_->layout.get(), TRUE);
  pango_layout_set_ellipsize(state_->layout.get(), PANGO_ELLIPSIZE_END);
}

Typesetter::~Typesetter() = default;

void Typesetter::set_font(const std::string& description) {
  if (description == state_->description) return;
  auto font = adopt(pango_font_description_from_string(description.c_str()));
  const float size = float(pango_font_description_get_size(font.get())) / PANGO_SCALE;
  *state_ = {std::move(state_->layout), description, std::move(font), size};
}

float Typesetter::font_size() const { return state_->font_size; }
size_t Typesetter::cached_bytes() const { return state_->young_bytes + state_->old_bytes; }

std::string Typesetter::font_file() const {
  pango_font_description_set_absolute_size(state_->font.get(), 16 * PANGO_SCALE);
  const auto font =
      adopt(pango_context_load_font(pango_layout_get_context(state_->layout.get()), state_->font.get()));
  if (!font) return {};
  const auto blob = adopt(hb_face_reference_blob(hb_font_get_face(pango_font_get_hb_font(font.get()))));
  unsigned size = 0;
  const char* data = hb_blob_get_data(blob.get(), &size);
  return {data, data + size};
}

std::shared_ptr<const Mask> Typesetter::set(const std::string& text, int size, int max_width) {
  State& state = *state_;
  const std::tuple key(text.substr(0, max_text_bytes), size, max_width);
  if (const auto found = state.young.find(key); found != state.young.end()) return found->second;

  std::shared_ptr<const Mask> mask;
  if (const auto found = state.old.find(key); found != state.old.end()) {
    mask = found->second;
  } else {
    pango_font_description_set_absolute_size(state.font.get(), size * PANGO_SCALE);
    pango_layout_set_font_description(state.layout.get(), state.font.get());
    pango_layout_set_width(state.layout.get(), max_width * PANGO_SCALE);
    const auto valid = adopt(g_utf8_make_valid(std::get<0>(key).c_str(), -1));
    pango_layout_set_text(state.layout.get(), valid.get(), -1);
    mask = std::make_shared<Mask>(render(state.layout.get(), size));
  }

  if (state.young_bytes > generation_bytes) {
    state.old = std::exchange(state.young, {});
    state.old_bytes = std::exchange(state.young_bytes, 0);
  }
  state.young_bytes += mask->values.size() + std::get<0>(key).size() + sizeof(Mask) + sizeof key;
  return state.young[key] = mask;
}

}  // namespace followspot
