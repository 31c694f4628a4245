// poseimport: attaches the people in a track file to the video's frames.
//
//   gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! poseimport location=tracks.csv ! poseoverlay
//     ! videoconvert ! autovideosink
#include "core/error.hpp"
#include "elements/elements.hpp"
#include "io/player.hpp"
#include "support/filter.hpp"

namespace followspot {
namespace {

struct Settings {
  std::string location, stream_id;
};

PropertyTable properties() {
  return Properties<Settings>()
      .add("location",
           "File to read: .txt (MOTChallenge), .json (PoseTrack), .csv or .jsonl. Frames are matched by "
           "number, and coordinates are rescaled if the file states another picture size",
           &Settings::location)
      .add("stream-id", "Name for the stream, in place of the file's", &Settings::stream_id);
}

class PoseImport : public Filter {
 public:
  explicit PoseImport(Element& element)
      : Filter(element), settings_(checked(element.settings<Settings>())), player_(settings_.location) {}

  GstFlowReturn process(Owned<GstBuffer> buffer) override {
    if (std::exchange(jumped_, false)) find_place();
    remove_frames(buffer.get());
    std::vector<Frame> frames = player_.at(number_++);
    if (frames.size() == 1 && !settings_.stream_id.empty()) frames.front().stream = settings_.stream_id;
    for (Frame& frame : frames) add_frame(buffer.get(), fitted(std::move(frame)));
    return push(std::move(buffer));
  }

  void restart() override { jumped_ = true; }

  void finish() override {
    if (!player_.has_more()) return;
    GST_ELEMENT_WARNING(element().object(), STREAM, FAILED,
                        ("%s goes on after the video's last frame", settings_.location.c_str()), (nullptr));
  }

 private:
  static Settings checked(Settings settings) {
    if (settings.location.empty()) throw Error("poseimport needs a location, such as tracks.jsonl");
    return settings;
  }

  // A new stream counts on, as poseexport does. After a seek, the frame's number follows from its time.
  void find_place() {
    GstBaseTransform* base = GST_BASE_TRANSFORM(element().object());
    const auto id = adopt(gst_pad_get_stream_id(base->sinkpad));
    const std::string stream_id = id ? id.get() : "";
    const Time now = stream().stamp().time;
    if (!start_ || start_->stream_id != stream_id) {
      const bool sought = base->segment.format == GST_FORMAT_TIME && base->segment.time > 0;
      start_ = {stream_id, number_, sought ? Time(0) : now};
    }
    const double frames = to_seconds(now - start_->time) / to_seconds(stream().frame_duration());
    // A seek into the middle of a frame clips its time, so the number is rounded down.
    number_ = start_->number + std::max<int64_t>(0, int64_t(frames + 0.1));
  }

  // From the file's upright picture, which may have another size, to the buffer's.
  Frame fitted(Frame frame) const {
    const GstVideoInfo& info = stream().info();
    const Affine upright = stream().upright_from_buffer();
    const Box picture = upright(Box{0, 0, float(info.width), float(info.height)});
    if (frame.width == 0 || frame.height == 0) frame.set_size(int(picture.width), int(picture.height));
    transform(frame,
              upright.inverse() * Affine::between({0, 0, float(frame.width), float(frame.height)}, picture));
    frame.width = info.width;
    frame.height = info.height;
    frame.stamp = stream().stamp();
    return frame;
  }

  // The first frame of the stream that is flowing.
  struct Start {
    std::string stream_id;
    int64_t number = 0;
    Time time{0};
  };

  Settings settings_;
  Player player_;
  std::optional<Start> start_;
  int64_t number_ = 0;  // of the next frame
  bool jumped_ = true;
};

}  // namespace

bool register_poseimport(GstPlugin* plugin) {
  return register_filter<PoseImport>(plugin,
                                     {"poseimport", "GstPoseImport", "Pose import", "Filter/Analyzer/Video",
                                      "Attaches the people in a file to the video's frames", properties()});
}

}  // namespace followspot
