#pragma once

#include <gst/gst.h>

#include "core/owned.hpp"

// Owned<T> for those of GStreamer's types that are not GObjects.
namespace followspot {

template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);

// Mini objects are opaque or unrelated C types, so they have to be listed.
template <class T>
concept MiniObject = OneOf<T, GstBuffer, GstCaps, GstEvent, GstMessage, GstQuery, GstSample, GstTagList>;

template <MiniObject T>
struct Release<T> {
  void operator()(T* object) const { gst_mini_object_unref(GST_MINI_OBJECT_CAST(object)); }
};

template <>
struct Release<GstStructure> : ReleaseWith<gst_structure_free> {};

template <MiniObject T>
Owned<T> share(T* object) {
  gst_mini_object_ref(GST_MINI_OBJECT_CAST(object));
  return adopt(object);
}

}  // namespace followspot
