#include "job/run.hpp"

#include "core/error.hpp"
#include "job/memory.hpp"
#include "job/record.hpp"
#include "job/transcode.hpp"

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

void run(const Job& job, const RunOptions& options, Observer& observer) try {
  if (skips(job, options, observer)) return;
  gst_init(nullptr, nullptr);
  make_folder(options.video, job.video);
  make_folder(options.tracks, job.tracks);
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
  return launch.command() + '\n';
}

}  // namespace followspot
