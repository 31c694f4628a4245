// gatedtrack: keeps one id on each person, with a gated attention transformer and whatever cues arrive.
//
//   gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! posedetect ! reidembed ! gatedtrack
//     ! poseexport location=out.txt ! fakesink
#include "elements/elements.hpp"
#include "elements/tracking/track_filter.hpp"

namespace followspot {
namespace {

using Settings = TrackerOptions;

PropertyTable properties() {
  return add_tracker_properties(
      Properties<Settings>({.method = TrackerMethod::gated})
          .add("weights", "A file from 'followspot train tracker' (default: the built-in weights)",
               &Settings::weights)
          .add("device", "Where the network runs: auto, cpu, cuda or cuda:N", &Settings::device)
          .add("alpha",
               "The gate's weight on appearance, against position and pose (-1: as the weights were trained, "
               "0.3 for the built-in ones)",
               &Settings::alpha, -1, 1)
          .live()
          .add("match-threshold",
               "Lowest probability at which a detection continues a track; up to 0.2 more for a lost one",
               &Settings::match_threshold, 0, 1)
          .live()
          .add("duplicate-threshold",
               "A spare detection that matches a track with more than this probability is removed",
               &Settings::duplicate_threshold, 0, 1)
          .live());
}

}  // namespace

bool register_gatedtrack(GstPlugin* plugin) {
  return register_filter<TrackFilter>(
      plugin, {"gatedtrack", "GstGatedTrack", "Gated attention tracker", "Filter/Analyzer/Video",
               "Keeps one identity on each person, with a gated attention transformer", properties()});
}

}  // namespace followspot
