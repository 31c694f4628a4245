#pragma once

#include <glib.h>

#include <filesystem>
#include <string>
#include <vector>

namespace followspot {

// Under a limit on address space (ulimit -v), keeps the allocator from reserving 64 MB of it for each thread.
// Call it before any thread starts.
void economise_address_space();

// GLib aborts when it can get no memory or no thread. While this exists, the process instead removes the
// drafts, reports the cause under the label, and ends with status 1.
class OutOfMemoryExit {
 public:
  explicit OutOfMemoryExit(std::string label);
  ~OutOfMemoryExit() { g_log_remove_handler("GLib", handler_); }
  OutOfMemoryExit(const OutOfMemoryExit&) = delete;
  OutOfMemoryExit& operator=(const OutOfMemoryExit&) = delete;

  std::vector<std::filesystem::path> drafts;

 private:
  static void handle(const char* domain, GLogLevelFlags level, const char* message, gpointer self);

  std::string label_;
  guint handler_;
};

}  // namespace followspot
