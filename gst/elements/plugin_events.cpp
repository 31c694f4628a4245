#include "elements/elements.hpp"
#include "meta/pose_meta.hpp"

namespace {

gboolean init(GstPlugin* plugin) {
  gst_pose_meta_get_info();  // so that unixfdsrc can deserialise it
  return followspot::register_posezones(plugin);
}

}  // namespace

#define PACKAGE "followspot"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, followspotevents,
                  "Turns people's tracks into events, and sends them", init, FOLLOWSPOT_VERSION, "Apache 2.0",
                  "Followspot", "Followspot")
