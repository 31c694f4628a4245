#pragma once

#include "support/owned.hpp"

namespace followspot {

// Null unless the event has tags with pictures in them, such as cover art.
inline Owned<GstEvent> without_pictures(GstEvent* event) {
  if (GST_EVENT_TYPE(event) != GST_EVENT_TAG) return nullptr;
  GstTagList* tags = nullptr;
  gst_event_parse_tag(event, &tags);
  auto rest = adopt(gst_tag_list_copy(tags));
  for (const char* tag : {GST_TAG_IMAGE, GST_TAG_PREVIEW_IMAGE, GST_TAG_ATTACHMENT})
    gst_tag_list_remove_tag(rest.get(), tag);
  if (gst_tag_list_n_tags(rest.get()) == gst_tag_list_n_tags(tags)) return nullptr;
  return adopt(gst_event_new_tag(rest.release()));
}

}  // namespace followspot
