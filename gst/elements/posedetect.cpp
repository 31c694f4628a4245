// posedetect: finds people and their joints, and attaches a GstPoseMeta to every buffer.
//
//   gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! posedetect ! poseoverlay ! videoconvert
//     ! autovideosink
#include "elements/elements.hpp"
#include "inference/fair_semaphore.hpp"
#include "perception/pose_finder.hpp"
#include "support/analytics.hpp"
#include "support/filter.hpp"
#include "support/mapped_picture.hpp"
#include "support/output_queue.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;

constexpr int64_t max_pictures_ahead = 24, max_bytes_ahead = 80 << 20;

struct Settings : FinderOptions {
  std::string stream_id;
  Time latency = 200ms;
};

PropertyTable properties() {
  return Properties<Settings>()
      .add("detector",
           "Detector: a catalogue name, a manifest's path, or 'none' to take the boxes from upstream's "
           "metadata (default: the best that is here)",
           &Settings::detector)
      .add("pose",
           "Pose network: a catalogue name, a manifest's path, or 'none' (default: the best that is here)",
           &Settings::pose)
      .add("model-dir", "Folder that is searched for models first (default: $FOLLOWSPOT_MODEL_DIR)",
           &Settings::model_dir)
      .add("device", "Where the networks run: auto, cpu, cuda or cuda:N", &Settings::device)
      .add("stream-id", "Names this stream in metadata and files (default: the element's name)",
           &Settings::stream_id)
      .add("detector-size",
           "Longest side of the detector's input, if it takes any size; larger finds smaller people (0: the "
           "manifest's)",
           &Settings::detector_size, 0, 4096)
      .add(
          "latency",
          "On a live source, the delay that this element reports and skips inference to keep, in nanoseconds",
          &Settings::latency, 0s, 10s)
      .add("detection-threshold", "Lowest score that is passed on; the tracker makes use of doubtful boxes",
           &Settings::detection_threshold, 0.01F, 1)
      .live()
      .add("pose-threshold", "Lowest score for which a pose is estimated, while shortcuts are on",
           &Settings::pose_threshold, 0, 1)
      .live()
      .add("pose-tolerance",
           "How far limbs may move, in body heights, while optical flow carries the joints and the pose "
           "network rests (0: it runs on every frame)",
           &Settings::pose_tolerance, 0, 1)
      .live()
      .add("max-detections", "Most people in one frame; the surest are kept", &Settings::max_detections, 1,
           max_people / 2)
      .live()
      .add("detection-interval",
           "Time between runs of the detector, while poses carry the boxes, in nanoseconds",
           &Settings::detection_interval, 0s, 10s)
      .live()
      .add("shortcuts", "FALSE runs every network on every person of every frame, in reidembed too",
           &Settings::shortcuts)
      .live()
      .add("region",
           "Only people whose feet are in one of these polygons: 'x,y x,y x,y; ...' in pixels of the upright "
           "picture, or in fractions of it",
           &Settings::region)
      .live()
      .add("exclude", "Nobody whose feet are in one of these polygons, written as for region",
           &Settings::exclude)
      .live()
      .add("min-height", "Nobody whose box is lower than this many pixels", &Settings::min_height, 0, 16384)
      .live();
}

FairSemaphore& live_semaphore() {
  // More than one for each core, so that cameras whose frames come together leave no core idle.
  static FairSemaphore& semaphore = *new FairSemaphore(2 * core_count());
  return semaphore;
}

class PoseDetect : public Filter {
 public:
  explicit PoseDetect(Element& element) : PoseDetect(element, element.settings<Settings>()) {}

  GstFlowReturn process(Owned<GstBuffer> buffer) override {
    if (stream().is_live()) return process_live(std::move(buffer));
    auto rest = [this, pending = begin(std::move(buffer))]() mutable {
      Frame frame = complete(pending);
      return push_with(std::move(pending.buffer), std::move(frame));
    };
    return read_ahead_ > 0 ? output_.add(OutputQueue::Task(std::move(rest)), read_ahead_) : rest();
  }

  // In a file, the detector works on the pictures ahead: enough of them for a run on each core.
  void reformat() override {
    const Time step = std::max<Time>(stream().frame_duration(), 1ms);
    const Time period = finder_.detection_period(element().settings<Settings>(), step);
    const int64_t wanted = core_count() * ((period + step / 2) / step);
    const int64_t affordable = max_bytes_ahead / int64_t(stream().info().size);
    read_ahead_ = stream().is_seekable() ? int(std::min({wanted, affordable, max_pictures_ahead})) : 0;
  }

  void restart() override {
    output_.restart();
    finder_.restart();
  }

  Time latency() const override { return latency_; }
  int buffers_held() const override { return read_ahead_; }
  bool hold(GstEvent* /*event*/) override { return drain(), false; }  // it follows the pictures before it
  void drain() override { output_.drain(); }

 private:
  struct Pending {
    Owned<GstBuffer> buffer;
    Stamp stamp;
    std::unique_ptr<MappedPicture> picture;
    std::unique_ptr<PoseFinder::Search> search;  // last, so that the detector has ended before the pixels go
  };

  PoseDetect(Element& element, const Settings& settings)
      : Filter(element),
        finder_(settings),
        stream_id_(settings.stream_id.empty() ? adopt(gst_element_get_name(element.object())).get()
                                              : settings.stream_id),
        latency_(settings.latency) {
    GST_INFO_OBJECT(element.object(), "using %s", finder_.describe().c_str());
  }

  // A third of the delay is left for the elements downstream. A frame that is on time is always analysed, or
  // networks that are slower than the whole delay would never run.
  bool has_time() {
    const Time lateness = stream().lateness();
    least_lateness_ = std::min(least_lateness_ + stream().frame_duration() / 50, lateness);
    const bool no_backlog = lateness < std::max(least_lateness_, Time(0)) + stream().frame_duration() / 2;
    return no_backlog || lateness + cost_ < latency_ * 2 / 3;
  }

  GstFlowReturn process_live(Owned<GstBuffer> buffer) {
    drain();
    if (!has_time() || !semaphore_.try_acquire()) {
      Frame skipped{.stamp = stream().stamp(), .state = FrameState::skipped};
      skipped.set_size(stream().info().width, stream().info().height);
      return push_with(std::move(buffer), std::move(skipped));
    }
    const auto start = FairSemaphore::Clock::now();
    Pending pending = begin(std::move(buffer));
    Frame frame = complete(pending);
    semaphore_.release();
    const Time taken = FairSemaphore::Clock::now() - start;
    cost_ = std::max(taken, (3 * cost_ + taken) / 4);
    return push_with(std::move(pending.buffer), std::move(frame));
  }

  Pending begin(Owned<GstBuffer> buffer) {
    auto picture = std::make_unique<MappedPicture>(buffer.get(), stream().info(), GST_MAP_READ);
    auto search =
        finder_.begin(element().settings<Settings>(), {**picture, stream().view_from_buffer()},
                      stream().upright_from_buffer(), stream().stamp().time, given_people(buffer.get()));
    return {std::move(buffer), stream().stamp(), std::move(picture), std::move(search)};
  }

  Frame complete(Pending& pending) {
    Frame frame = finder_.finish(*pending.search);
    frame.stamp = pending.stamp;
    pending.picture.reset();
    return frame;
  }

  GstFlowReturn push_with(Owned<GstBuffer> buffer, Frame frame) {
    frame.stream = stream_id_;
    remove_frames(buffer.get());
    add_frame(buffer.get(), std::move(frame));
    return push(std::move(buffer));
  }

  std::vector<Person> given_people(GstBuffer* buffer) const {
    if (finder_.has_detector()) return {};
    const Frame* imported = single_frame(buffer);
    Frame given{.people = imported ? imported->people : people_from_analytics(buffer)};
    validate(given);
    return std::move(given.people);
  }

  PoseFinder finder_;
  const std::string stream_id_;
  const Time latency_;
  FairSemaphore::Client semaphore_{live_semaphore()};
  Time cost_{0};                            // of analysing a frame, lately
  Time least_lateness_ = 1h;                // lately: a delay that skipping cannot cure, such as a decoder's
  int read_ahead_ = 0;                      // in pictures
  OutputQueue output_{element().object()};  // last, since its thread uses the rest
};

}  // namespace

bool register_posedetect(GstPlugin* plugin) {
  return register_filter<PoseDetect>(plugin,
                                     {"posedetect", "GstPoseDetect", "Pose detector", "Filter/Analyzer/Video",
                                      "Finds people and their joints", properties()});
}

}  // namespace followspot
