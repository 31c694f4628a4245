#pragma once

#include <optional>

#include "core/progress.hpp"
#include "interrupts.hpp"
#include "job/observer.hpp"
#include "messages.hpp"

namespace followspot {

// Shows a job's notices and progress on standard error, and stops it at a signal.
class Console : public Observer {
 public:
  bool wants_stop() const override { return interrupt() != 0; }
  void notice(const std::string& subject, const std::string& text) override { report(subject, text); }

  void progress(const Headway& headway) override {
    if (!bar_ || subject_ != headway.subject)
      bar_.emplace(subject_ = headway.subject, std::string(headway.unit));
    bar_->update(headway.done, headway.total);
    if (headway.ended) bar_.reset();
  }

 private:
  std::string subject_;
  std::optional<Progress> bar_;  // only once there is progress, so that an early failure is one line
};

}  // namespace followspot
