// poseexport: passes video through, and writes its people to a file.
//
//   gst-launch-1.0 -e filesrc location=in.mp4 ! decodebin ! posedetect ! reidembed ! gatedtrack
//     ! poseexport location=tracks.jsonl ! fakesink
#include "core/error.hpp"
#include "elements/elements.hpp"
#include "io/recorder.hpp"
#include "support/error_watch.hpp"
#include "support/filter.hpp"
#include "support/upright.hpp"

namespace followspot {
namespace {

struct Settings {
  std::string location;
};

PropertyTable properties() {
  return Properties<Settings>().add(
      "location",
      "File to write: .txt (MOTChallenge), .json (PoseTrack), .csv or .jsonl. An earlier file is replaced "
      "only at the end of the stream, and never by a live source, which writes NAME_2 instead. On a live "
      "source, strftime codes such as %Y%m%d-%H start a new file whenever the name changes",
      &Settings::location);
}

class PoseExport : public Filter {
 public:
  explicit PoseExport(Element& element)
      : Filter(element), announced_(location(element)), recorder_(announced_) {}

  GstFlowReturn process(Owned<GstBuffer> buffer) override {
    for (const Frame& frame : upright_frames(checked_frames(buffer.get()), stream())) record(frame);
    return push(std::move(buffer));
  }

  void finish() override {
    if (errors_.saw_error()) {
      recorder_.abandon();
    } else {
      recorder_.finish();
    }
  }

 private:
  static std::string location(const Element& element) {
    std::string location = element.settings<Settings>().location;
    if (location.empty()) throw Error("poseexport needs a location, such as tracks.jsonl");
    return location;
  }

  void record(const Frame& frame) {
    recorder_.write(frame);
    if (recorder_.path() == announced_) return;
    announced_ = recorder_.path();
    GST_ELEMENT_INFO(element().object(), RESOURCE, WRITE, ("writing to %s", announced_.c_str()), (nullptr));
  }

  std::filesystem::path announced_;  // where the user expects the data
  Recorder recorder_;
  ErrorWatch errors_{element().object()};
};

}  // namespace

bool register_poseexport(GstPlugin* plugin) {
  return register_filter<PoseExport>(plugin,
                                     {"poseexport", "GstPoseExport", "Pose export", "Filter/Analyzer/Video",
                                      "Passes video through and writes its people to a file", properties()});
}

}  // namespace followspot
