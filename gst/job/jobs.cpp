#include "job/jobs.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/error.hpp"
#include "core/file_identity.hpp"
#include "core/text.hpp"
#include "io/track_file.hpp"
#include "job/container.hpp"
#include "support/address.hpp"
#include "support/owned.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;

std::string with_stem(std::string pattern, const std::string& stem) {
  constexpr std::string_view mark = "{stem}";
  for (size_t at = 0; (at = pattern.find(mark, at)) != std::string::npos; at += stem.size())
    pattern.replace(at, mark.size(), stem);
  return pattern;
}

// rtsp://10.0.0.7:554/main gives 10.0.0.7-554-main.
std::string camera_stem(const Address& address) {
  std::string stem;
  for (const char letter : address.shown.substr(address.shown.find("://") + 3)) {
    if (g_ascii_isalnum(letter) || letter == '.' || letter == '_') {
      stem += letter;
    } else if (!stem.ends_with('-')) {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem;
}

Job camera_job(const std::string& input, const std::vector<Job>& earlier) {
  if (const std::string typed = lower_case(input);
      !typed.starts_with("rtsp://") && !typed.starts_with("rtsps://"))
    throw Error("{} is neither a file's name nor an rtsp:// address", without_secrets(input));
  const Address address(input);
  Job job{.input = input, .label = address.shown, .stem = camera_stem(address), .live = true};
  // Addresses may differ only in what is hidden. A digest of that would let a password be guessed from a
  // file's name, so they are numbered.
  const auto has_same_stem = [&](const Job& other) { return other.stem == job.stem && other.input != input; };
  for (int count = 2; std::ranges::any_of(earlier, has_same_stem); ++count) {
    job.label = std::format("{} ({})", address.shown, count);
    job.stem = std::format("{}-{}", camera_stem(address), count);
  }
  return job;
}

Job job_for(const std::string& input, const RunOptions& options, const std::vector<Job>& earlier) {
  std::error_code ignored;
  Job job = looks_like_address(input) && !fs::exists(input, ignored)
                ? camera_job(input, earlier)
                : Job{.input = input, .label = input, .stem = fs::path(input).stem()};
  if (job.live && options.lookahead == whole_file)
    throw Error("--lookahead all is for files, not for cameras");
  if (!job.live && options.together && options.lookahead.value_or(whole_file) != whole_file)
    throw Error("files are linked --together when all have been tracked, so --lookahead can only be all");
  if (job.live && !options.from_tracks.empty()) throw Error("--from-tracks is for files, not for cameras");
  job.video = with_stem(options.video, job.stem);
  job.tracks = with_stem(options.tracks, job.stem);
  job.from_tracks = with_stem(options.from_tracks, job.stem);
  if (!job.video.empty()) container_for(job.video);
  if (!job.tracks.empty()) require_track_file(job.tracks);
  return job;
}

void refuse_collisions(const std::vector<Job>& jobs, const RunOptions& options) {
  std::vector<fs::path> inputs{options.roster}, outputs;
  for (const Job& job : jobs) {
    inputs.insert(inputs.end(), {job.live ? "" : job.input, job.from_tracks});
    outputs.insert(outputs.end(), {job.video, job.tracks});
  }
  protect_inputs(inputs, outputs);

  std::map<std::string, std::string> writers;  // labels, by the file's identity
  for (const Job& job : jobs) {
    for (const std::string& output : {job.video, job.tracks}) {
      if (output.empty()) continue;
      if (const auto [first, fresh] = writers.emplace(file_identity(output), job.label); !fresh) {
        throw Error(
            "{} and {} would both be written to {}; with {{stem}}, each input needs a name of its own",
            first->second, job.label, output);
      }
    }
  }
}

}  // namespace

bool Job::is_finished() const {
  const auto done = [](const std::string& output) {
    std::error_code ignored;
    return output.empty() || fs::is_regular_file(output, ignored);
  };
  return !live && !(video.empty() && tracks.empty()) && done(video) && done(tracks);
}

std::vector<Job> list_jobs(const RunOptions& options) {
  check(options);
  std::vector<Job> jobs;
  jobs.reserve(options.inputs.size());
  for (const std::string& input : options.inputs) jobs.push_back(job_for(input, options, jobs));
  if (std::ranges::any_of(jobs, [&](const Job& job) { return job.live != jobs.front().live; }))
    throw Error("files and cameras cannot be mixed in one run");
  refuse_collisions(jobs, options);
  return jobs;
}

}  // namespace followspot
