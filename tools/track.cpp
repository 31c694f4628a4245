// followspot track MOT17-09 --tracks out.txt

#include "commands.hpp"
#include "core/error.hpp"
#include "core/file_identity.hpp"
#include "core/progress.hpp"
#include "element_driver.hpp"
#include "io/sequence.hpp"
#include "io/track_file.hpp"
#include "messages.hpp"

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

void track(const Request& request) {
  const bool folder = is_directory(request.detections);
  const fs::path source = folder ? request.detections / "det/det.txt" : request.detections;
  if (!exists(source)) throw Error("{} does not exist", source.string());
  protect_inputs({source, request.detections / "gt/gt.txt"}, {request.tracks});

  gst_init(nullptr, nullptr);
  const std::string element = request.tracker + "track";
  std::vector<Override> settings{
      {element, "lookahead", std::to_string(from_seconds(request.lookahead).count())}};
  std::ranges::transform(request.overrides, std::back_inserter(settings), parse_override);
  TrackWriter writer(request.tracks);
  bool anyone = false;
  ElementDriver driver(element, settings, [&](const Frame& frame) {
    anyone |= !frame.people.empty();
    writer.write(frame);
  });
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
  if (!anyone) report(source, "there is nobody in it to track");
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
