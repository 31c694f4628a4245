#pragma once

#include "io/json.hpp"
#include "io/posetrack_reader.hpp"

// One person's entry in a COCO or PoseTrack file. Ids are one too high here, so that 0 stands for none.
namespace followspot {

// From a list of the joints' names. Without any, they are COCO's or PoseTrack's own.
JointSlots parse_layout(const Json& names, bool coco_by_default);

// An entry of "annotations".
PoseTrackVideo::Annotation parse_annotation(const Json& object, const JointSlots& layout);
// An entry of PoseTrack2017's "poses".
PoseTrackVideo::Annotation parse_named_pose(const Json& object, const JointSlots& layout);

}  // namespace followspot
