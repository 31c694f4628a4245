// skeletontrack: keeps one id on each person with DeepSORT, by their appearance and the shape of their pose.
//
//   gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! posedetect ! reidembed ! skeletontrack
//     ! poseexport location=out.txt ! fakesink
#include "elements/elements.hpp"
#include "elements/tracking/track_filter.hpp"

namespace followspot {
namespace {

using Settings = TrackerOptions;

PropertyTable properties() {
  return add_tracker_properties(
      Properties<Settings>({.method = TrackerMethod::skeleton})
          .add("weights", "A file from 'followspot train skeleton' (default: the built-in weights)",
               &Settings::weights)
          .add("device", "Where the skeleton network runs: auto, cpu, cuda or cuda:N", &Settings::device)
          .add("appearance-weight", "Weight in a match's cost of the cosine distance between embeddings",
               &Settings::appearance_weight, 0, 1)
          .live()
          .add("skeleton-weight",
               "Weight in a match's cost of the Euclidean distance between skeletons; 0 is plain DeepSORT",
               &Settings::skeleton_weight, 0, 1)
          .live()
          .add("sure-threshold",
               "A detection with a lower score starts no track, and continues only one that it overlaps well",
               &Settings::sure_threshold, -max_coordinate, 1)
          .live());
}

}  // namespace

bool register_skeletontrack(GstPlugin* plugin) {
  return register_filter<TrackFilter>(
      plugin, {"skeletontrack", "GstSkeletonTrack", "DeepSORT with skeletons", "Filter/Analyzer/Video",
               "Keeps one identity on each person, by motion, appearance and pose", properties()});
}

}  // namespace followspot
