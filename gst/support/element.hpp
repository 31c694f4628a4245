#pragma once

#include <gst/gst.h>

#include <memory>
#include <mutex>

#include "support/owned.hpp"
#include "support/properties.hpp"

// GST_DEBUG=followspot:4 shows what the elements log.
GST_DEBUG_CATEGORY_EXTERN(followspot_debug);
#define GST_CAT_DEFAULT followspot_debug

namespace followspot {

class Element;

// What gst-inspect-1.0 shows.
struct ElementInfo {
  const char* name;       // "posedetect"
  const char* type_name;  // "GstPoseDetect"
  const char* title;
  const char* classification;
  const char* description;
  PropertyTable properties;
};

struct ElementType {
  ElementInfo info;
  GType parent;
  std::function<void(GstElementClass*)> init_class;  // pad templates and virtual functions
  std::function<std::unique_ptr<Element>(GstElement*)> create;
};

// The one C++ object behind a GObject. It is made and destroyed with it, and keeps its settings.
class Element {
 public:
  explicit Element(GstElement* object);
  virtual ~Element() = default;
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;

  template <class Derived = Element>
  static Derived& of(gpointer object) {
    return *static_cast<Derived*>(behind(object));
  }

  GstElement* object() const { return object_; }

  // A copy, so that a setter never waits for a frame.
  template <class Settings>
  Settings settings() const {
    const std::scoped_lock lock(settings_mutex_);
    return std::any_cast<Settings>(settings_);
  }

  void set(const Property& property, const GValue* value);
  void get(const Property& property, GValue* value) const;

  // Sends an element message to the application.
  void post(Owned<GstStructure> message) const;

 private:
  static Element* behind(gpointer object);

  GstElement* object_;
  mutable std::mutex settings_mutex_;  // guards settings_; nothing is called while it is held
  std::any settings_;
};

bool register_element(GstPlugin* plugin, ElementType type);

}  // namespace followspot
