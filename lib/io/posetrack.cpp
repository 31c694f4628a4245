#include "io/posetrack.hpp"

#include <functional>

#include "core/text.hpp"
#include "io/codec.hpp"
#include "io/posetrack_reader.hpp"

namespace followspot {
namespace {

// As sure as the least sure of the joints that are visible.
Joint mean_of_visible(const Pose& pose, std::initializer_list<int> indices) {
  Point sum;
  float count = 0, confidence = max_coordinate;
  for (const int index : indices) {
    if (!pose[index].visible()) continue;
    sum = sum + pose[index].point();
    confidence = std::min(confidence, pose[index].confidence);
    ++count;
  }
  return count > 0 ? Joint{sum.x / count, sum.y / count, confidence} : Joint{};
}

class PoseTrackSource : public Source {
 public:
  explicit PoseTrackSource(const std::filesystem::path& path) : reader_(path) {}

  std::optional<Frame> next() override {
    const auto& images = reader_.video().images;
    if (next_ == images.end()) return std::nullopt;
    const auto& [number, image] = *next_;
    Frame frame{.stream = reader_.video().name, .stamp = {number, image.time.value_or(no_time)}};
    frame.set_size(image.width, image.height);
    if (reader_.is_coco() && next_ != images.begin()) {
      // Photos of different sizes are not of one shot.
      const PoseTrackVideo::Image& last = std::prev(next_)->second;
      frame.cut = last.width != image.width || last.height != image.height;
    }
    frame.cut |= reader_.is_cut(number);
    if (reader_.has_ids()) frame.run = unnamed_run;
    for (auto& annotation : reader_.people(number)) frame.people.push_back(std::move(annotation.person));
    ++next_;
    return frame;
  }

  bool lists_empty_frames() const override { return reader_.lists_images(); }
  bool may_have_names() const override { return reader_.has_names(); }

 private:
  PoseTrackReader reader_;
  std::map<int64_t, PoseTrackVideo::Image>::const_iterator next_ = reader_.video().images.begin();
};

}  // namespace

Pose posetrack_from_coco(const Pose& pose) {
  using namespace joint;
  Pose result = pose;
  result.resize(coco_joint_count);
  const Joint shoulders = mean_of_visible(pose, {left_shoulder, right_shoulder});
  const Joint head = mean_of_visible(pose, {nose, left_ear, right_ear});
  // Both lie on the line from between the shoulders through the middle of the head.
  const auto along = [&](float share) {
    return Joint{std::lerp(shoulders.x, head.x, share), std::lerp(shoulders.y, head.y, share),
                 std::min(shoulders.confidence, head.confidence)};
  };
  result[head_bottom] = along(0.3F);
  result[head_top] = along(1.7F);
  std::ranges::replace_if(result, std::not_fn(&Joint::visible), Joint{});
  return result;
}

Pose coco_from_posetrack(Pose pose) {
  pose[joint::left_eye] = pose[joint::right_eye] = {};
  return pose;
}

PoseTrackVideo read_as_posetrack(const std::filesystem::path& path) {
  if (extension_of(path) == ".json") return read_posetrack(path);
  PoseTrackVideo video;
  TrackReader reader(path);
  while (const std::optional<Frame> frame = reader.next()) {
    video.length = frame->stamp.number + 1;
    for (const Person& person : frame->people) {
      if (is_unconfirmed(person, *frame)) continue;
      video.images[frame->stamp.number].people.push_back(
          {person, person.pose ? posetrack_from_coco(*person.pose) : Pose{}});
    }
  }
  return video;
}

std::unique_ptr<Source> posetrack_source(const std::filesystem::path& path) {
  return std::make_unique<PoseTrackSource>(path);
}

}  // namespace followspot
