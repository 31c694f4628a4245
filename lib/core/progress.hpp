#pragma once

#include <chrono>
#include <string>

namespace followspot {

// A progress bar on standard error: the count, the speed and the time left. It redraws itself on a terminal,
// and elsewhere prints a line every ten seconds.
class Progress {
 public:
  // `unit` is a plural, such as "frames".
  Progress(std::string label, std::string unit);
  // Leaves the last state on a line of its own, unless an exception is on its way.
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // A total of 0 is unknown. The speed counts from the first call.
  void update(double done, double total, std::string note = {});

 private:
  using Clock = std::chrono::steady_clock;

  std::string line() const;

  std::string label_, unit_, note_;
  bool terminal_, started_ = false;
  double first_ = 0, done_ = 0, total_ = 0;
  Clock::time_point start_, shown_;
};

}  // namespace followspot
