#include "support/element.hpp"

#include "core/error.hpp"

GST_DEBUG_CATEGORY(followspot_debug);

namespace followspot {
namespace {

// Names both a GType's ElementType and a GObject's Element.
GQuark key() {
  static const GQuark quark = g_quark_from_static_string("followspot");
  return quark;
}

const ElementType& type_of(GType type) { return *static_cast<ElementType*>(g_type_get_qdata(type, key())); }

const Property& property_of(GObject* object, guint id) {
  return type_of(G_OBJECT_TYPE(object)).info.properties.entries[id - 1];
}

bool is_running(GstElement* element) {
  GST_OBJECT_LOCK(element);
  const bool running = GST_STATE(element) > GST_STATE_READY || GST_STATE_NEXT(element) > GST_STATE_READY;
  GST_OBJECT_UNLOCK(element);
  return running;
}

void set_property(GObject* object, guint id, const GValue* value, GParamSpec* spec) noexcept {
  const Property& property = property_of(object, id);
  try {
    if (is_running(GST_ELEMENT(object))) {
      if (!property.live) throw Error("it cannot change while the element runs");
      if (property.check) {
        std::any trial = type_of(G_OBJECT_TYPE(object)).info.properties.defaults;
        property.set(trial, value);
        property.check(trial);
      }
    }
    Element::of(object).set(property, value);
  } catch (const std::exception& error) {
    GST_ELEMENT_WARNING(object, LIBRARY, SETTINGS, ("'%s' stays as it was: %s", spec->name, error.what()),
                        (nullptr));
  }
}

void get_property(GObject* object, guint id, GValue* value, GParamSpec* /*spec*/) noexcept {
  Element::of(object).get(property_of(object, id), value);
}

void init_class(gpointer klass, gpointer data) noexcept {
  const auto& type = *static_cast<const ElementType*>(data);
  const ElementInfo& info = type.info;
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  guint id = 0;
  for (const Property& property : info.properties.entries) {
    const auto when = property.live ? GST_PARAM_MUTABLE_PLAYING : GST_PARAM_MUTABLE_READY;
    const auto flags = GParamFlags(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | when);
    g_object_class_install_property(G_OBJECT_CLASS(klass), ++id, property.describe(flags));
  }
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), info.title, info.classification,
                                        info.description, "The Followspot authors");
  type.init_class(GST_ELEMENT_CLASS(klass));
}

void init_instance(GTypeInstance* instance, gpointer klass) noexcept {
  Element* element = type_of(G_TYPE_FROM_CLASS(klass)).create(GST_ELEMENT(instance)).release();
  g_object_set_qdata_full(G_OBJECT(instance), key(), element,
                          [](gpointer data) { delete static_cast<Element*>(data); });
}

}  // namespace

Element::Element(GstElement* object)
    : object_(object), settings_(type_of(G_OBJECT_TYPE(object)).info.properties.defaults) {}

Element* Element::behind(gpointer object) {
  return static_cast<Element*>(g_object_get_qdata(G_OBJECT(object), key()));
}

void Element::set(const Property& property, const GValue* value) {
  const std::scoped_lock lock(settings_mutex_);
  property.set(settings_, value);
}

void Element::get(const Property& property, GValue* value) const {
  const std::scoped_lock lock(settings_mutex_);
  property.get(settings_, value);
}

void Element::post(Owned<GstStructure> message) const {
  gst_element_post_message(object_, gst_message_new_element(GST_OBJECT(object_), message.release()));
}

bool register_element(GstPlugin* plugin, ElementType type) {
  GST_DEBUG_CATEGORY_INIT(followspot_debug, "followspot", 0, "People, poses and tracks");
  GTypeQuery parent;
  g_type_query(type.parent, &parent);
  auto* kept = new ElementType(std::move(type));  // a static GType is never unregistered
  const GTypeInfo info{.class_size = guint16(parent.class_size),
                       .class_init = init_class,
                       .class_data = kept,
                       .instance_size = guint16(parent.instance_size),
                       .instance_init = init_instance};
  const GType registered =
      g_type_register_static(kept->parent, kept->info.type_name, &info, G_TYPE_FLAG_FINAL);
  g_type_set_qdata(registered, key(), kept);
  return gst_element_register(plugin, kept->info.name, GST_RANK_NONE, registered);
}

}  // namespace followspot
