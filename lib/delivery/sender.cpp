#include "delivery/sender.hpp"

#include <csignal>
#include <utility>

namespace followspot {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds first_pause = 500ms, longest_pause = 10s, idle_interval = 1s;

// OpenSSL writes to sockets that may have been closed, which would end the process.
void block_broken_pipes() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

Sender::Sender(Work& work) : work_(work), thread_(std::bind_front(&Sender::run, this)) {}

void Sender::run(const std::stop_token& stop) {
  block_broken_pipes();
  for (auto pause = first_pause; !stop.stop_requested();) {
    std::string problem;
    try {
      work_.proceed(stop);
    } catch (const std::exception& error) {
      problem = error.what();
    }
    std::unique_lock lock(mutex_);
    if (std::exchange(problem_, problem) != problem && !problem.empty()) untold_ = problem;
    failures_ += !problem.empty();
    hurry_ = false;
    changed_.notify_all();
    if (problem.empty()) {
      pause = first_pause;
      changed_.wait_for(lock, stop, idle_interval, [&] { return !work_.is_done(); });
    } else {
      changed_.wait_for(lock, stop, pause, [&] { return hurry_; });
      pause = std::min(2 * pause, longest_pause);
    }
  }
  work_.close();
}

void Sender::wake() {
  const std::scoped_lock lock(mutex_);
  changed_.notify_all();
}

void Sender::flush(Deadline deadline) {
  std::unique_lock lock(mutex_);
  hurry_ = true;
  changed_.notify_all();
  changed_.wait_until(lock, deadline,
                      [&, before = failures_] { return work_.is_done() || failures_ > before; });
}

std::string Sender::take_problem() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(untold_, {});
}

}  // namespace followspot
