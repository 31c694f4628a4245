#include "out_of_memory.hpp"

#include <malloc.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>

#include "job/memory.hpp"
#include "messages.hpp"

namespace followspot {

void economise_address_space() {
  if (address_space_limit()) mallopt(M_ARENA_MAX, 1);
}

OutOfMemoryExit::OutOfMemoryExit(std::string label)
    : label_(std::move(label)),
      handler_(
          g_log_set_handler("GLib", GLogLevelFlags(G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL), handle, this)) {}

void OutOfMemoryExit::handle(const char* domain, GLogLevelFlags level, const char* message, gpointer data) {
  if (!g_strrstr(message, "failed to allocate") && !g_strrstr(message, "creating thread"))
    return g_log_default_handler(domain, level, message, nullptr);
  static std::mutex first_thread;
  first_thread.lock();
  const auto& self = *static_cast<OutOfMemoryExit*>(data);
  for (const std::filesystem::path& draft : self.drafts) unlink(draft.c_str());
  report(self.label_, explain_memory(out_of_memory));
  std::_Exit(1);
}

}  // namespace followspot
