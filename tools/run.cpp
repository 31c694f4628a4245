#include <atomic>
#include <filesystem>
#include <iostream>
#include <thread>

#include "commands.hpp"
#include "core/error.hpp"
#include "fetch.hpp"
#include "inference/catalogue.hpp"
#include "job/interrupts.hpp"
#include "job/memory.hpp"
#include "job/record.hpp"
#include "job/transcode.hpp"
#include "messages.hpp"
#include "perception/quality.hpp"

namespace followspot {
namespace {

void print_pipeline(const Job& job, const RunOptions& options) {
  const Launch launch = job.live ? describe_recording(job, options) : describe_transcode(job, options);
  launch.build();  // checks the settings
  std::cout << launch.command() + '\n';
}

// A folder whose name comes from {stem} cannot have been made beforehand.
void make_folder(const std::filesystem::path& pattern, const std::filesystem::path& output) {
  if (pattern.parent_path() != output.parent_path())
    std::filesystem::create_directories(output.parent_path());
}

// Reports a failure and returns, so that the other inputs go on.
bool attempt(const Job& job, const RunOptions& options) try {
  if (options.skip_finished && job.is_finished()) {
    report(job.label, "finished earlier, skipped");
  } else if (options.print_pipeline) {
    print_pipeline(job, options);
  } else {
    make_folder(options.video, job.video);
    make_folder(options.tracks, job.tracks);
    (job.live ? record : transcode)(job, options);
  }
  return true;
} catch (const std::exception& error) {
  report(job.label, explain_memory(error.what()));
  return false;
}

// A model that cannot be had is no failure: posedetect goes on with those that are here, and says so.
void fetch_best_models(const RunOptions& options) {
  const Catalogue catalogue(options.model_dir);
  for (const auto& [manifest, file] : catalogue.models()) try {
      const bool wanted = (manifest.name == best_detector && options.detector.empty()) ||
                          (manifest.name == best_pose && options.pose.empty());
      if (wanted && file.empty() && manifest.source) fetch(manifest, cache_folder() / manifest.file);
    } catch (const Error& error) {
      report("--quality best", error.what());
    }
}

// Files run one after another, and cameras run together.
void run(const RunOptions& options) {
  economise_address_space();
  gst_init(nullptr, nullptr);
  const std::vector<Job> jobs = list_jobs(options);
  if (options.quality == "best" && !options.print_pipeline) fetch_best_models(options);
  catch_interrupts();
  std::atomic<size_t> failures = 0;
  std::vector<std::jthread> cameras;
  for (const Job& job : jobs) {
    const auto work = [&] { failures += attempt(job, options) ? 0 : 1; };
    if (job.live && !options.print_pipeline) {
      cameras.emplace_back(work);
    } else {
      work();
      if (interrupt()) throw CLI::RuntimeError(128 + interrupt());
    }
  }
  cameras.clear();
  if (failures > 0 && jobs.size() > 1) throw Error("{} of {} inputs failed", failures.load(), jobs.size());
  if (failures > 0) throw CLI::RuntimeError(1);
}

// Names of files are checked against each other, and a camera's address may hold a password.
Override checked_override(const std::string& text) {
  Override override = parse_override(text);
  if (override.property == "location" || override.property == "uri" ||
      override.property.starts_with("faststart"))
    throw Error("--set cannot change {}; inputs and outputs are named by their own options",
                override.property);
  return override;
}

}  // namespace

void add_run_command(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  options->report = report;
  const auto settings = std::make_shared<std::vector<std::string>>();
  CLI::App* command = app.add_subcommand("run", "Track the people in videos or cameras, and draw them");
  const auto add = [&](const char* name, auto& value, const char* type, const char* text) {
    return command->add_option(name, value, text)->type_name(type);
  };
  add("INPUT", options->inputs, "", "Video files, or rtsp:// cameras")->required();
  CLI::Option* video = add("-o,--output", options->video, "VIDEO",
                           "Video to write: .mp4, .mov or .mkv. {stem} stands for the input's name");
  add("--tracks", options->tracks, "FILE", "Tracks to write: .txt, .json, .csv or .jsonl. Takes {stem}");
  CLI::Option* from_tracks = add("--from-tracks", options->from_tracks, "FILE",
                                 "Draw these tracks, with no inference. Takes {stem}");
  for (CLI::Option* inference : {
           add("--quality", options->quality, "NAME",
               "Speed against accuracy: balanced by default; best fetches large models")
               ->check(CLI::IsMember({"fast", "balanced", "best"})),
           add("--tracker", options->tracker, "NAME", "The tracker")
               ->check(CLI::IsMember({"gated", "skeleton"}))
               ->capture_default_str(),
           add("--lookahead", options->lookahead, "SECONDS",
               "How far the tracker sees ahead: 0.5 for files, 0 for cameras"),
           add("--detector", options->detector, "NAME", "Person detector: a catalogue name or a manifest"),
           add("--pose", options->pose, "NAME", "Pose network: a catalogue name or a manifest"),
           add("--reid", options->reid, "NAME", "Appearance network: a catalogue name, a manifest, or none"),
       }) {
    inference->excludes(from_tracks);
  }
  add("--model-dir", options->model_dir, "DIR", "Folder to search for models first");
  add("--set", *settings, "ELEMENT.PROPERTY=VALUE", "Set a property; may be repeated")
      ->allow_extra_args(false);
  add("--encoder", options->encoder, "FRAGMENT", "Video encoder, as a piece of a launch line")->needs(video);
  add("--password-file", options->password_file, "FILE", "File that holds the cameras' password");
  command->add_flag("--skip-finished", options->skip_finished, "Pass over inputs whose outputs exist");
  command->add_flag("--print-pipeline", options->print_pipeline,
                    "Show a gst-launch-1.0 command, and run nothing");
  command->callback([options, settings] {
    if (const double seconds = options->lookahead.value_or(0); !(seconds >= 0 && seconds <= 10))
      throw Error("--lookahead must be from 0 to 10 seconds");
    if (options->video.empty() && options->tracks.empty() && !options->print_pipeline)
      throw Error("there is nothing to write: give -o VIDEO, --tracks FILE or both");
    for (const std::string& text : *settings) options->overrides.push_back(checked_override(text));
    run(*options);
  });
}

}  // namespace followspot
