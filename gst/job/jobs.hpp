#pragma once

#include "job/run_options.hpp"

namespace followspot {

// One input and the files that go with it. An empty name is not wanted.
struct Job {
  std::string input;  // a file, or a camera's URI with its password
  std::string label;  // for messages: never holds a password
  std::string stem;   // what {stem} stands for, and the stream's id
  bool live = false;
  std::string video, tracks, from_tracks;

  bool is_finished() const;
};

// Throws if an option is wrong, if a format is unknown, if two outputs have one name, or if an output is an
// input.
std::vector<Job> list_jobs(const RunOptions& options);

}  // namespace followspot
