#include "io/codec.hpp"
#include "io/json.hpp"
#include "io/posetrack.hpp"
#include "io/value_text.hpp"

namespace followspot {
namespace {

void append_pose(std::string& text, std::string_view key, const Pose& pose) {
  text += key;
  for (const Joint& joint : pose.coco()) append_joint(text += &joint == pose.data() ? '[' : ',', joint);
  text += ']';
}

void append_poses(std::string& text, const Pose& coco) {
  const Pose joints = posetrack_from_coco(coco);
  append_pose(text, R"(,"keypoints":)", joints);
  text += R"(,"scores":)";
  for (const Joint& joint : joints) {
    append_number(text += &joint == joints.data() ? '[' : ',', joint.confidence, score_decimals);
  }
  append_pose(text, R"(],"coco_keypoints":)", coco);
}

// The annotations go out as they come. The images follow at the end, from a list of where the size changed.
class PoseTrackEncoder : public Encoder {
  std::string opening() const override {
    std::vector<std::string_view> names(coco_joint_names.begin(), coco_joint_names.end());
    names[joint::head_bottom] = "head_bottom";
    names[joint::head_top] = "head_top";
    return std::format(
        R"({{"followspot_version":{},"categories":[{{"id":1,"name":"person","keypoints":{}}}],"annotations":[)",
        track_file_version, Json(names).dump());
  }

  void encode(const Frame& frame, std::string& text) override {
    note_image(frame);
    for (const Person& person : frame.people) {
      if (is_unconfirmed(person, frame)) continue;
      text += count_ == 0 ? "\n" : ",\n";
      text += std::format(R"({{"id":{},"image_id":{},"category_id":1)", ++count_, frame.stamp.number);
      if (person.id != 0) text += std::format(R"(,"track_id":{})", person.id + ids_.offset(frame));
      if (!person.name.empty()) append_json_string(text += R"(,"name":)", person.name);
      if (person.predicted) text += R"(,"predicted":true)";
      append_number(text += R"(,"score":)", person.score, score_decimals);
      append_box(text += R"(,"bbox":[)", person.box);
      text += ']';
      if (person.pose) append_poses(text, *person.pose);
      text += '}';
    }
  }

  std::string_view stopgap() const override { return R"(],"images":[]})"; }

  std::string closing() const override {
    std::string text = "\n],\"images\":[", name;
    append_json_string(name, stream_);
    const char* separator = "\n";
    auto time = times_.begin();
    for (const Stretch& stretch : stretches_) {
      for (int64_t number = stretch.first; number <= stretch.last; ++number) {
        text += std::exchange(separator, ",\n");
        text += std::format(R"({{"id":{0},"frame_id":{0},"file_name":"{0:06}.jpg","vid_id":{1},)"
                            R"("is_labeled":true,"width":{2},"height":{3})",
                            number, name, stretch.width, stretch.height);
        // Without a picture, the frame rate was only assumed.
        text += stretch.width > 0 ? std::format(R"(,"pts":{}}})", time->count()) : "}";
        ++time;
      }
    }
    return text + "\n]}\n";
  }

  void note_image(const Frame& frame) {
    const int64_t number = frame.stamp.number;
    if (stretches_.empty()) stream_ = frame.stream;
    Stretch* last = stretches_.empty() ? nullptr : &stretches_.back();
    if (last && number <= last->last) return;
    times_.push_back(frame.stamp.time);
    if (last && number == last->last + 1 && last->width == frame.width && last->height == frame.height) {
      last->last = number;
    } else {
      stretches_.push_back({number, number, frame.width, frame.height});
    }
  }

  struct Stretch {
    int64_t first, last;
    int width, height;
  };

  std::vector<Stretch> stretches_;
  std::vector<Time> times_;  // of their frames
  std::string stream_;
  IdSpaces ids_;
  int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> posetrack_encoder() { return std::make_unique<PoseTrackEncoder>(); }

}  // namespace followspot
