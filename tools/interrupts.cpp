#include "interrupts.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

namespace followspot {
namespace {

std::atomic<int> caught_signal = 0;
std::atomic<std::time_t> caught_at = 0;

// Tools such as timeout send their signal twice in a row.
void note_signal(int number) {
  if (caught_signal.exchange(number) == 0) caught_at = std::time(nullptr);
  if (number != SIGHUP && std::time(nullptr) > caught_at + 1) std::_Exit(128 + number);
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) (void)std::signal(number, note_signal);
  // nohup has asked for the run to go on.
  if (std::signal(SIGHUP, note_signal) == SIG_IGN) (void)std::signal(SIGHUP, SIG_IGN);
  for (const int number : {SIGPIPE, SIGXFSZ}) (void)std::signal(number, SIG_IGN);
}

int interrupt() { return caught_signal; }

}  // namespace followspot
