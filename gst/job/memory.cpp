#include "job/memory.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <format>
#include <mutex>

namespace followspot {
namespace {

constexpr const char* out_of_memory = "out of memory";

// In bytes.
std::optional<rlim_t> address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

}  // namespace

void economise_address_space() {
  if (address_space_limit()) mallopt(M_ARENA_MAX, 1);
}

OutOfMemoryExit::OutOfMemoryExit(const Job& job, const Reporter& report)
    : job_(job),
      report_(report),
      handler_(
          g_log_set_handler("GLib", GLogLevelFlags(G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL), handle, this)) {}

void OutOfMemoryExit::handle(const char* domain, GLogLevelFlags level, const char* message, gpointer data) {
  if (!g_strrstr(message, "failed to allocate") && !g_strrstr(message, "creating thread"))
    return g_log_default_handler(domain, level, message, nullptr);
  static std::mutex first_thread;
  first_thread.lock();
  const auto& self = *static_cast<OutOfMemoryExit*>(data);
  if (!self.job_.live) {
    unlink(self.job_.video.c_str());
    unlink(self.job_.tracks.c_str());
  }
  self.report_(self.job_.label, explain_memory(out_of_memory));
  std::_Exit(1);
}

std::string explain_memory(std::string error) {
  if (error == std::bad_alloc().what()) error = out_of_memory;
  const auto limit = address_space_limit();
  // x264 gives its cause only on standard error.
  if (!limit || (error != out_of_memory && error.find("x264_encoder") == std::string::npos)) return error;
  return std::format("{}; memory is limited to {:.1f} GB", error, double(*limit) / 1e9);
}

}  // namespace followspot
