#pragma once

#include <glib.h>

#include "job/jobs.hpp"

namespace followspot {

// Under a limit on address space (ulimit -v), keeps the allocator from reserving 64 MB of it for each thread.
// Call it before any thread starts.
void economise_address_space();

// GLib aborts when it can get no memory or no thread. While this exists, the process instead reports that,
// removes the job's outputs unless it is live, and ends with status 1.
class OutOfMemoryExit {
 public:
  OutOfMemoryExit(const Job& job, const Reporter& report);
  ~OutOfMemoryExit() { g_log_remove_handler("GLib", handler_); }
  OutOfMemoryExit(const OutOfMemoryExit&) = delete;
  OutOfMemoryExit& operator=(const OutOfMemoryExit&) = delete;

 private:
  static void handle(const char* domain, GLogLevelFlags level, const char* message, gpointer self);

  const Job& job_;
  const Reporter& report_;
  guint handler_;
};

// Names the cause, and any limit, in an error that comes of too little memory. Others stay as they are.
std::string explain_memory(std::string error);

}  // namespace followspot
