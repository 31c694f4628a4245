#include "job/run.hpp"

#include "core/error.hpp"
#include "job/enrolment.hpp"
#include "job/memory.hpp"
#include "job/record.hpp"
#include "job/transcode.hpp"
#include "job/whole_file.hpp"

namespace followspot {
namespace {

// A folder whose name comes from {stem} cannot have been made beforehand.
void make_folder(const std::filesystem::path& pattern, const std::filesystem::path& output) {
  if (pattern.parent_path() != output.parent_path())
    std::filesystem::create_directories(output.parent_path());
}

bool skips(const Job& job, const RunOptions& options, Observer& observer) {
  const bool finished = options.skip_finished && job.is_finished();
  if (finished) observer.notice(job.label, "finished earlier, skipped");
  return finished;
}

}  // namespace

void run(std::span<const Job> jobs, const RunOptions& options, Observer& observer) try {
  // Files that share ids are done again together, or not at all.
  if (options.skip_finished && std::ranges::all_of(jobs, &Job::is_finished)) {
    for (const Job& job : jobs) skips(job, options, observer);
    return;
  }
  gst_init(nullptr, nullptr);
  for (const Job& job : jobs) {
    make_folder(options.video, job.video);
    make_folder(options.tracks, job.tracks);
  }
  const Job& job = jobs.front();
  if (links_whole_file(job, options)) return transcode_linked(jobs, options, observer);
  if (!job.from_tracks.empty() && !options.roster.empty()) return transcode_and_enrol(job, options, observer);
  (job.live ? record : transcode)(job, options, observer);
} catch (const std::exception& error) {
  throw Error("{}", explain_memory(error.what()));
}

std::string describe(const Job& job, const RunOptions& options, Observer& observer) {
  if (skips(job, options, observer)) return "";
  gst_init(nullptr, nullptr);
  const Launch launch =
      job.live ? describe_recording(job, options, observer) : describe_transcode(job, options);
  launch.build();  // checks the settings
  if (options.lookahead == whole_file || (options.together && !job.live))
    observer.notice(job.label, "one pipeline cannot link whole files, so this one looks half a second ahead");
  return launch.command() + '\n';
}

}  // namespace followspot
