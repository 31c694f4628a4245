// followspot track: gives ids to detections from a file. It feeds a tracking element pictures without pixels,
// so the element's properties and results are the same as in a pipeline.
#include <deque>

#include "base/error.hpp"
#include "base/progress.hpp"
#include "commands.hpp"
#include "formats/sequence.hpp"
#include "formats/track_file.hpp"
#include "meta/pose_meta.hpp"
#include "overrides.hpp"
#include "support/owned.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

struct Request {
  fs::path detections, tracks;
  std::string tracker = "gated";
  double lookahead = 0.5;
  double rate = 30;
  std::vector<std::string> overrides;
};

// A tracking element between two pads of our own, all on the calling thread.
class ElementDriver {
 public:
  ElementDriver(const Request& request, TrackWriter& writer) : writer_(writer) {
    const std::string factory = request.tracker + "track";
    GstElement* element = gst_element_factory_make(factory.c_str(), nullptr);
    if (!element) throw Error("the element {} is not installed; is GST_PLUGIN_PATH set?", factory);
    gst_bin_add(GST_BIN(pipeline_.get()), element);
    g_object_set(element, "lookahead", guint64(from_seconds(request.lookahead).count()), nullptr);
    for (const std::string& text : request.overrides)
      set_property_within(GST_BIN(pipeline_.get()), parse_override(text));

    gst_pad_set_chain_function_full(out_.get(), receive, this, nullptr);
    gst_pad_link(in_.get(), adopt(gst_element_get_static_pad(element, "sink")).get());
    gst_pad_link(adopt(gst_element_get_static_pad(element, "src")).get(), out_.get());
    for (GstPad* pad : {in_.get(), out_.get()}) gst_pad_set_active(pad, TRUE);
  }
  ~ElementDriver() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }
  ElementDriver(const ElementDriver&) = delete;
  ElementDriver& operator=(const ElementDriver&) = delete;

  void start() {
    gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED);
    check();
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_pad_push_event(in_.get(), gst_event_new_stream_start("detections"));
    gst_pad_push_event(
        in_.get(),
        gst_event_new_caps(adopt(gst_caps_from_string("video/x-raw,format=GRAY8,width=1,height=1")).get()));
    gst_pad_push_event(in_.get(), gst_event_new_segment(&segment));
  }

  void push(Frame frame) {
    GstBuffer* buffer = gst_buffer_new();
    GST_BUFFER_PTS(buffer) = std::max(frame.stamp.time, Time(0)).count();
    stamps_.push_back(frame.stamp);
    add_frame(buffer, std::move(frame));
    gst_pad_push(in_.get(), buffer);
    check();
  }

  void finish() {
    gst_pad_push_event(in_.get(), gst_event_new_eos());
    check();
  }

 private:
  static GstFlowReturn receive(GstPad* pad, GstObject* /*parent*/, GstBuffer* raw) noexcept {
    const auto buffer = adopt(raw);
    auto& self = *static_cast<ElementDriver*>(pad->chaindata);
    self.ready_.push_back(*frames_of(raw).front());
    return GST_FLOW_OK;
  }

  // Writes what has come out, with the file's own stamps, and throws if the element has failed.
  void check() {
    if (const auto message =
            adopt(gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), GST_MESSAGE_ERROR))) {
      Owned<GError> error;
      gst_message_parse_error(message.get(), Out(error), nullptr);
      throw Error("{}", error->message);
    }
    for (Frame& frame : std::exchange(ready_, {})) {
      frame.stamp = std::move(stamps_.front());
      stamps_.pop_front();
      writer_.write(frame);
    }
  }

  TrackWriter& writer_;
  Owned<GstPad> in_ = share(gst_pad_new("src", GST_PAD_SRC)), out_ = share(gst_pad_new("sink", GST_PAD_SINK));
  Owned<GstElement> pipeline_ = share(gst_pipeline_new(nullptr));
  std::deque<Stamp> stamps_;
  std::vector<Frame> ready_;
};

void track(const Request& request) {
  const bool folder = is_directory(request.detections);
  const fs::path source = folder ? request.detections / "det/det.txt" : request.detections;
  if (!exists(source)) throw Error("{} does not exist", source.string());
  if (exists(request.tracks) && equivalent(request.tracks, source))
    throw Error("the output {} is the input", request.tracks.string());

  gst_init(nullptr, nullptr);
  TrackWriter writer(request.tracks);
  ElementDriver driver(request, writer);
  driver.start();
  Progress progress(request.detections.filename(), "frames");
  if (folder) {
    std::vector<Frame> frames = read_sequence(request.detections).detections;
    for (Frame& frame : frames) {
      progress.update(double(frame.stamp.number + 1), double(frames.size()));
      driver.push(std::move(frame));
    }
  } else {
    TrackReader reader(source, {.rate = request.rate});
    for (double count = 1; std::optional<Frame> frame = reader.next(); ++count) {
      progress.update(count, 0);
      driver.push(std::move(*frame));
    }
  }
  driver.finish();
  writer.finish();
}

}  // namespace

void add_track_command(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand("track", "Give ids to detections from a file");
  command.option_defaults()->always_capture_default();
  command
      .add_option("detections", request->detections,
                  "A MOTChallenge sequence folder, or a .txt, .json, .jsonl or .csv file")
      ->required();
  command.add_option("--tracks", request->tracks, "The file to write; its extension chooses the format")
      ->required();
  command.add_option("--tracker", request->tracker)->check(CLI::IsMember({"gated", "skeleton"}));
  command
      .add_option("--lookahead", request->lookahead,
                  "Seconds of later frames that may mend a result; 0 is strictly online")
      ->check(CLI::Range(0.0, 10.0));
  command.add_option("--rate", request->rate, "Frames a second, for a file that has no times")
      ->check(CLI::Range(0.01, 10000.0));
  command.add_option("--set", request->overrides, "ELEMENT.PROPERTY=VALUE; may be repeated")
      ->allow_extra_args(false);
  command.callback([request] { track(*request); });
}

}  // namespace followspot
