// poseoverlay: draws skeletons, name straps and more from the pose metadata.
//
//   gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! posedetect ! reidembed ! gatedtrack
//     ! poseoverlay names="1=Anna" pick=Anna ! videoconvert ! autovideosink
#include "core/error.hpp"
#include "elements/elements.hpp"
#include "elements/overlay/outputs.hpp"
#include "elements/overlay/style.hpp"
#include "render/names_and_picks.hpp"
#include "render/overlay.hpp"
#include "support/filter.hpp"
#include "support/mapped_picture.hpp"
#include "web/service.hpp"

namespace followspot {
namespace {

enum class Mode { burn_in, attach, key };

struct Settings : Style {
  Mode mode = Mode::burn_in;
  Alpha alpha = Alpha::straight;
  std::string names, pick;
};

PropertyTable properties() {
  static const GEnumValue modes[]{{int(Mode::burn_in), "Draw into the picture", "burn-in"},
                                  {int(Mode::attach), "Attach an overlay composition", "attach"},
                                  {int(Mode::key), "Give the graphics alone, as BGRA", "key"},
                                  {}};
  static const GEnumValue alphas[]{
      {int(Alpha::straight), "Colours are not multiplied by alpha", "straight"},
      {int(Alpha::premultiplied), "Colours are multiplied by alpha", "premultiplied"},
      {}};
  static const GEnumValue anchors[]{{int(Anchor::above), "Above the head", "above"},
                                    {int(Anchor::below), "Below the feet", "below"},
                                    {int(Anchor::left), "To the left", "left"},
                                    {int(Anchor::right), "To the right", "right"},
                                    {}};
  using namespace std::chrono_literals;
  using S = Settings;
  Properties<S> table;
  table.add("mode", "Where the graphics go", &S::mode, "GstPoseOverlayMode", modes);
  table
      .add("alpha-mode", "The kind of alpha that mode=key gives", &S::alpha, "GstPoseOverlayAlphaMode",
           alphas)
      .live();

  table.add("draw-skeletons", "Draw skeletons, and a box for anyone who has no pose", &S::skeletons).live();
  table.add("draw-boxes", "Draw everyone's box", &S::boxes).live();
  table.add("draw-labels", "Draw a strap with each person's name, or else their id", &S::labels).live();
  table.add("draw-trails", "Draw the path that each person's feet have taken", &S::trails).live();
  table.add("draw-heatmaps", "Draw the joints' heatmaps", &S::heatmaps).live();
  table.add("draw-spotlight", "While someone is picked, dim the picture around them", &S::spotlight).live();

  table
      .add("names", "Names for ids, as in '1=Anna, 4=Anna, cam2:7=Ben'; ids that share a name share a colour",
           &S::names)
      .live([](const S& settings) { NamesAndPicks(settings.names, ""); });
  table
      .add("pick", "Ids or names to pick, as in '7' or 'Anna, cam2:7', beside those picked upstream",
           &S::pick)
      .live();
  table.add("only-picked", "Draw nothing for people who are not picked", &S::only_picked).live();
  table
      .add("only-named", "Draw nothing for people who have no name, but for the spotlight if they are picked",
           &S::only_named)
      .live();

  table.add("color", "One ARGB colour for everyone; 0 gives each id or name its own", &S::colour).live();
  table
      .add("line-scale",
           "Multiplies the width of lines, which follows the size of the picture and the person",
           &S::line_scale, 0.25F, 4)
      .live();
  table.add("trail-length", "How far back trails reach, in nanoseconds", &S::trail_length, 100ms, 30s).live();
  table
      .add("spotlight-dimming", "How dark it is outside the spotlight, from 0 (not at all) to 1 (black)",
           &S::spotlight_dimming, 0, 1)
      .live();

  table
      .add("font-desc",
           "The labels' Pango font. A size is in pixels at 1920x1080, and scales with the picture; without "
           "one it follows the person too",
           &S::font)
      .live();
  table.add("label-color", "ARGB colour of the labels' plates; 0 for the person's colour", &S::label_colour)
      .live();
  table
      .add("text-color", "ARGB colour of the labels' text; 0 for black or white, to suit the plate",
           &S::text_colour)
      .live();
  table
      .add("label-anchor", "The side of a person that their label is on", &S::anchor, "GstPoseOverlayAnchor",
           anchors)
      .live();
  table.add("fade-in", "How long a label takes to appear, in nanoseconds", &S::fade_in, 0s, 10s).live();
  table
      .add("fade-out", "How long a label takes to go, in nanoseconds; skeletons take no longer", &S::fade_out,
           0s, 10s)
      .live();
  return table;
}

class PoseOverlay : public Filter {
 public:
  explicit PoseOverlay(Element& element) : PoseOverlay(element, element.settings<Settings>()) {}

  GstFlowReturn process(Owned<GstBuffer> buffer) override {
    const auto settings = element().settings<Settings>();
    update_names_and_picks(settings);
    const Drawing drawing = overlay_.draw(frames_in_view(buffer.get()), stream().stamp().time, settings);
    switch (settings.mode) {
      case Mode::burn_in:
        burn_in(drawing, buffer.get(), stream());
        break;
      case Mode::attach:
        attach_composition(drawing, buffer.get(), stream());
        break;
      case Mode::key:
        if (!key_)
          key_.emplace(KeyOutput::key_caps(adopt(gst_video_info_to_caps(&stream().info())).get()).get());
        buffer = key_->render(drawing, buffer.get(), stream(), settings.alpha);
    }
    return push(std::move(buffer));
  }

  void reformat() override {
    key_.reset();
    restart();
  }
  void restart() override { overlay_.restart(); }

 private:
  PoseOverlay(Element& element, const Settings& settings)
      : Filter(element),
        overlay_(settings),
        names_and_picks_(settings.names, settings.pick),
        typed_(settings.names, settings.pick) {}

  void update_names_and_picks(const Settings& settings) {
    if (typed_ == std::pair(settings.names, settings.pick)) return;
    typed_ = {settings.names, settings.pick};
    names_and_picks_ = NamesAndPicks(settings.names, settings.pick);
  }

  std::vector<Frame> frames_in_view(GstBuffer* buffer) const {
    std::vector<Frame> frames;
    for (const Frame* frame : checked_frames(buffer)) {
      names_and_picks_.apply(frames.emplace_back(*frame));
      if (frame->width == 0) frames.back().set_size(stream().info().width, stream().info().height);
      transform(frames.back(), stream().view_from_buffer());
    }
    return frames;
  }

  Overlay overlay_;
  NamesAndPicks names_and_picks_;
  std::pair<std::string, std::string> typed_;
  std::optional<KeyOutput> key_;
};

Mode mode_of(GstBaseTransform* base) { return Element::of(base).settings<Settings>().mode; }

// The caps as they are, and then with one set of features in place of theirs.
Owned<GstCaps> also_with(GstCaps* caps, const char* features) {
  GstCaps* other = gst_caps_copy(caps);
  gst_caps_set_features_simple(other, gst_caps_features_from_string(features));
  return adopt(gst_caps_merge(gst_caps_ref(caps), other));
}

constexpr const char* plain = GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY;
constexpr const char* composed =
    GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY ", " GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION;

GstCaps* transform_caps(GstBaseTransform* base, GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
  const bool downstream = direction == GST_PAD_SINK;
  Owned<GstCaps> result = share(caps);
  if (mode_of(base) == Mode::key)
    result = downstream ? KeyOutput::key_caps(caps) : KeyOutput::video_caps(caps);
  if (mode_of(base) == Mode::attach) result = also_with(caps, downstream ? composed : plain);
  return filter ? gst_caps_intersect_full(filter, result.get(), GST_CAPS_INTERSECT_FIRST) : result.release();
}

// Downstream's buffers are of no use to upstream when the video stops here.
gboolean propose_allocation(GstBaseTransform* base, GstQuery* /*decided*/, GstQuery* query) {
  if (mode_of(base) != Mode::key) return gst_pad_peer_query(base->srcpad, query);
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  return TRUE;
}

void init_class(GstBaseTransformClass* klass) {
  const auto caps = also_with(picture_caps().get(), composed);
  gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                     gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps.get()));
  klass->transform_caps = transform_caps;
  klass->propose_allocation = propose_allocation;
}

// Throws unless the property takes the value.
void set_from_text(GstElement* element, GParamSpec* property, const std::string& text) {
  GValue value = G_VALUE_INIT;
  g_value_init(&value, property->value_type);
  const std::optional<bool> flag = G_VALUE_HOLDS_BOOLEAN(&value) ? parse_switch(text) : std::nullopt;
  if (flag) g_value_set_boolean(&value, *flag);
  const bool valid =
      (flag || gst_value_deserialize(&value, text.c_str())) && !g_param_value_validate(property, &value);
  if (valid) g_object_set_property(G_OBJECT(element), property->name, &value);
  g_value_unset(&value);
  if (!valid) throw Error("{} cannot be {}", property->name, excerpt(text));
}

}  // namespace

Style overlay_style(const std::map<std::string, std::string>& properties) {
  const auto overlay = share(gst_element_factory_make("poseoverlay", nullptr));
  for (const auto& [name, text] : properties) {
    for (const std::string& candidate : {name, "draw-" + name}) {
      GParamSpec* property =
          g_object_class_find_property(G_OBJECT_GET_CLASS(overlay.get()), candidate.c_str());
      if (property && property->owner_type == G_OBJECT_TYPE(overlay.get()))
        set_from_text(overlay.get(), property, text);
    }
  }
  return Element::of(overlay.get()).settings<Settings>();
}

bool register_poseoverlay(GstPlugin* plugin) {
  return register_filter(
      plugin, {{"poseoverlay", "GstPoseOverlay", "Pose overlay", "Filter/Editor/Video",
                "Draws people's skeletons and name straps, into the picture or as a key", properties()},
               [](Element& element) { return std::make_unique<PoseOverlay>(element); },
               init_class});
}

}  // namespace followspot
