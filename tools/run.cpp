#include <atomic>
#include <iostream>
#include <thread>

#include "commands.hpp"
#include "console.hpp"
#include "core/error.hpp"
#include "job/fetch.hpp"
#include "job/run.hpp"
#include "lookahead_option.hpp"
#include "out_of_memory.hpp"

namespace followspot {
namespace {

struct Request : RunOptions {
  std::vector<std::string> settings;
  bool print_pipeline = false;
};

struct JobConsole : Console {
  explicit JobConsole(const Job& job) : last_resort(job.label) {}
  void drafting(const std::vector<std::filesystem::path>& drafts) override { last_resort.drafts = drafts; }

  OutOfMemoryExit last_resort;
};

// Reports a failure and returns, so that the other inputs go on.
bool attempt(std::span<const Job> jobs, const Request& request) try {
  JobConsole console(jobs.front());
  if (request.print_pipeline) {
    for (const Job& job : jobs) std::cout << describe(job, request, console);
  } else {
    run(jobs, request, console);
  }
  return true;
} catch (const std::exception& error) {
  report(jobs.size() > 1 ? "--together" : jobs.front().label, error.what());
  return false;
}

// Files run one after another, and cameras run together.
void run_all(const Request& request) {
  economise_address_space();
  const std::vector<Job> jobs = list_jobs(request);
  if (Console console; !request.print_pipeline) {
    if (request.video.empty() && request.tracks.empty() &&
        (request.roster.empty() || request.from_tracks.empty()))
      throw Error("there is nothing to write: give -o VIDEO, --tracks FILE or both");
    fetch_models(request, console);
  }
  catch_interrupts();
  std::atomic<size_t> failures = 0;
  std::vector<std::jthread> cameras;
  const size_t at_once = request.together && !jobs.front().live ? jobs.size() : 1;
  for (size_t i = 0; i < jobs.size(); i += at_once) {
    const auto work = [&, i] { failures += attempt({&jobs[i], at_once}, request) ? 0 : 1; };
    if (jobs[i].live && !request.print_pipeline) {
      cameras.emplace_back(work);
    } else {
      work();
      if (interrupt()) throw CLI::RuntimeError(128 + interrupt());
    }
  }
  cameras.clear();
  if (failures > 0 && jobs.size() > at_once)
    throw Error("{} of {} inputs failed", failures.load(), jobs.size());
  if (failures > 0) throw CLI::RuntimeError(1);
}

}  // namespace

void add_run_command(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  CLI::App* command = app.add_subcommand("run", "Track the people in videos or cameras, and draw them");
  const auto add = [&](const char* name, auto& value, const char* type, const char* text) {
    return command->add_option(name, value, text)->type_name(type);
  };
  add("INPUT", request->inputs, "", "Video files, or rtsp:// cameras")->required();
  add("-o,--output", request->video, "VIDEO",
      "Video to write: .mp4, .mov or .mkv. {stem} stands for the input's name");
  add("--tracks", request->tracks, "FILE", "Tracks to write: .txt, .json, .csv or .jsonl. Takes {stem}");
  add("--from-tracks", request->from_tracks, "FILE", "Draw these tracks, with no inference. Takes {stem}");
  add("--quality", request->quality, "NAME",
      "Speed against accuracy: fast, balanced (the default) or best, which fetches large models");
  add("--tracker", request->tracker, "NAME", "The tracker: gated (the default) or skeleton");
  add("--lookahead", request->lookahead, "SECONDS|all",
      "How far the tracker sees ahead: all for files, 0 for cameras")
      ->transform(seconds_or_all());
  command->add_flag("--together", request->together,
                    "The inputs are cameras on one place, started together: they share ids");
  add("--roster", request->roster, "FILE",
      "Named people to recognise. With --from-tracks, adds those whom the tracks name");
  add("--detector", request->detector, "NAME", "Person detector: a catalogue name or a manifest");
  add("--pose", request->pose, "NAME", "Pose network: a catalogue name or a manifest");
  add("--reid", request->reid, "NAME", "Appearance network: a catalogue name, a manifest, or none");
  add("--model-dir", request->model_dir, "DIR", "Folder to search for models first");
  add("--set", request->settings, "ELEMENT.PROPERTY=VALUE", "Set a property; may be repeated")
      ->allow_extra_args(false);
  add("--encoder", request->encoder, "FRAGMENT", "Video encoder, as a piece of a launch line");
  add("--password-file", request->password_file, "FILE", "File that holds the cameras' password");
  command->add_flag("--skip-finished", request->skip_finished, "Pass over inputs whose outputs exist");
  command->add_flag("--print-pipeline", request->print_pipeline,
                    "Show a gst-launch-1.0 command, and run nothing");
  command->callback([request] {
    std::ranges::transform(request->settings, std::back_inserter(request->overrides), parse_override);
    run_all(*request);
  });
}

}  // namespace followspot
