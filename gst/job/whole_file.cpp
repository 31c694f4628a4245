#include "job/whole_file.hpp"

#include <deque>

#include "core/error.hpp"
#include "followspot/linker.hpp"
#include "followspot/tracker.hpp"
#include "job/transcode.hpp"
#include "support/element.hpp"

namespace followspot {
namespace {

// Beside an output there is room, and it is no memory, as /tmp may be.
std::string folder_for_frames(const Job& job) {
  const std::string& output = job.video.empty() ? job.tracks : job.video;
  return output.empty() ? "" : std::filesystem::absolute(output).parent_path();
}

std::string track(FileOutputs& file, int camera, Linker& linker, RunOptions options, bool keeps_heatmaps) {
  options.lookahead = 0;
  options.overrides.push_back({"tracker", "roster", ""});  // the linker gives the names
  options.receiver = [&](Frame frame, const View&) {
    for (Person& person : frame.people) {
      if (!keeps_heatmaps) person.heatmaps = nullptr;  // they would fill the disk
    }
    linker.add(std::move(frame), camera);
  };
  return file.play(options, FileOutputs::tracking);
}

}  // namespace

bool links_whole_file(const Job& job, const RunOptions& options) {
  // A program that takes the frames should not have to wait for the last.
  return !job.live && job.from_tracks.empty() &&
         (options.lookahead ? options.lookahead == whole_file : !options.receiver);
}

void transcode_linked(std::span<const Job> jobs, const RunOptions& options, Observer& observer) {
  // A wrong setting of the second pass must not come to light after an hour of the first.
  std::deque<FileOutputs> files;
  TrackerOptions tracker;
  for (const Job& job : jobs) {
    const auto pipeline = files.emplace_back(job, observer).plan(options).build();
    tracker = Element::of(element_named(pipeline.get(), "tracker").get()).settings<TrackerOptions>();
  }
  const bool keeps_heatmaps = std::ranges::count(options.overrides, "draw-heatmaps", &Override::property) > 0;

  Linker linker({.cameras = int(jobs.size()),
                 .recognises = tracker.memory > Time(0),
                 .roster = tracker.roster,
                 .folder = folder_for_frames(jobs.front())});
  std::vector<std::string> faults;
  while (faults.size() < files.size() && (faults.empty() || !observer.wants_stop()))
    faults.push_back(track(files[faults.size()], int(faults.size()), linker, options, keeps_heatmaps));
  if (const std::string warning = linker.link(); !warning.empty())
    observer.notice(jobs.front().label, warning);

  std::string failures;
  for (int camera = 0; camera < std::ssize(faults); ++camera) {
    FileOutputs& file = files[camera];
    RunOptions drawing = options;
    drawing.supplier = [&] { return linker.take(camera); };
    std::string fault = observer.wants_stop() ? "interrupted" : faults[camera];
    file.write_tracks(drawing.supplier, observer.wants_stop());
    linker.rewind(camera);
    if (!observer.wants_stop() && (!jobs[camera].video.empty() || options.receiver)) {
      const std::string later = file.play(drawing, FileOutputs::drawing);
      if (!later.empty()) fault = later;
    }
    if (const std::string failure = file.conclude(fault); !failure.empty())
      failures +=
          (failures.empty() ? "" : "; ") + (jobs.size() > 1 ? jobs[camera].label + ": " : "") + failure;
  }
  if (!failures.empty()) throw Error("{}", failures);
}

}  // namespace followspot
