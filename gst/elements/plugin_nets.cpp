#include "elements/elements.hpp"

namespace {

gboolean init(GstPlugin* plugin) {
  using namespace followspot;
  return register_posedetect(plugin) && register_reidembed(plugin) && register_gatedtrack(plugin) &&
         register_skeletontrack(plugin);
}

}  // namespace

#define PACKAGE "followspot"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, followspotnets, "Finds, recognises and tracks people",
                  init, FOLLOWSPOT_VERSION, "Apache 2.0", "Followspot", "Followspot")
