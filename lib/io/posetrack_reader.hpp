#pragma once

#include <fstream>
#include <set>

#include "io/posetrack.hpp"

namespace followspot {

// Where each joint of a file's lists goes.
struct JointSlots {
  std::vector<int> slots;  // -1 for a joint that neither COCO nor PoseTrack has
  bool has_eyes = false;   // the slots are COCO's, not PoseTrack's
};

// Reads the JSON of COCO, PoseTrack18 and PoseTrack21, or PoseTrack2017's labels as a list of named joints.
// Of the annotations, which come in any order, only an index is held in memory.
class PoseTrackReader {
 public:
  explicit PoseTrackReader(const std::filesystem::path& path);

  // Its images are without their people.
  const PoseTrackVideo& video() const { return video_; }
  std::vector<PoseTrackVideo::Annotation> people(int64_t frame);

  bool is_cut(int64_t frame) const { return cuts_.contains(frame); }
  bool has_ids() const { return has_ids_; }
  bool has_names() const { return has_names_; }
  bool has_head_boxes() const { return has_head_boxes_; }
  // False where the frames are only those that have people.
  bool lists_images() const { return lists_images_; }
  // The images are COCO's, which need not be from one video.
  bool is_coco() const { return coco_; }

 private:
  class Indexer;

  struct Entry {
    int64_t frame = 0;  // at first the image's id
    int64_t offset = 0;
    int64_t category = -1;
  };

  std::filesystem::path path_;
  std::ifstream file_;
  PoseTrackVideo video_;
  std::vector<Entry> entries_;             // by frame
  std::map<int64_t, JointSlots> layouts_;  // by category, and under -1 for annotations that name none
  std::set<int64_t> cuts_;
  bool named_joints_ = false, coco_ = false, lists_images_ = false;
  bool has_ids_ = false, ids_from_zero_ = false, has_names_ = false, has_head_boxes_ = false;
};

}  // namespace followspot
