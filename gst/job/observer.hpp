#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace followspot {

// How far a download or a file has come.
struct Headway {
  std::string_view subject, unit;
  double done = 0, total = 0;  // a total of 0 is unknown
  bool ended = false;
};

// Whoever runs a job: the command, or Python. The job prints nothing and catches no signal; it speaks to
// this, on the thread that runs it.
class Observer {
 public:
  virtual ~Observer() = default;

  // Asked several times a second. The job then completes what it has written, and ends.
  virtual bool wants_stop() const = 0;
  // Something that the user should know, though the work goes on.
  virtual void notice(const std::string& subject, const std::string& text) = 0;
  virtual void progress(const Headway& /*headway*/) {}
  // Names the files that are worth nothing if the process dies before the job ends.
  virtual void drafting(const std::vector<std::filesystem::path>& /*drafts*/) {}
};

}  // namespace followspot
