#pragma once

#include <gst/gst.h>

#include <memory>

namespace followspot {

// GStreamer's mini objects are opaque or unrelated C types, so they have to be listed.
template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);
template <class T>
concept MiniObject = OneOf<T, GstBuffer, GstCaps, GstEvent, GstMessage, GstQuery, GstSample, GstTagList>;

// How a reference to a T is given up. Specialise it for anything else that is not a GObject.
template <class T>
struct Release {
  void operator()(T* object) const {
    if constexpr (MiniObject<T>) {
      gst_mini_object_unref(GST_MINI_OBJECT_CAST(object));
    } else if constexpr (std::same_as<T, GstStructure>) {
      gst_structure_free(object);
    } else if constexpr (std::same_as<T, GError>) {
      g_error_free(object);
    } else if constexpr (std::same_as<T, char>) {
      g_free(object);
    } else {
      g_object_unref(object);
    }
  }
};

template <class T>
using Owned = std::unique_ptr<T, Release<T>>;

// Takes over the caller's reference.
template <class T>
Owned<T> adopt(T* object) {
  return Owned<T>(object);
}

// Adds a reference, or sinks a floating one.
template <class T>
Owned<T> share(T* object) {
  if constexpr (MiniObject<T>) {
    gst_mini_object_ref(GST_MINI_OBJECT_CAST(object));
  } else {
    g_object_ref_sink(object);
  }
  return Owned<T>(object);
}

// Receives a C function's output parameter: f(Out(error)).
template <class T>
class Out {
 public:
  explicit Out(Owned<T>& owner) : owner_(owner) {}
  ~Out() { owner_.reset(raw_); }
  Out(const Out&) = delete;
  Out& operator=(const Out&) = delete;
  operator T**() { return &raw_; }

 private:
  Owned<T>& owner_;
  T* raw_ = nullptr;
};

}  // namespace followspot
