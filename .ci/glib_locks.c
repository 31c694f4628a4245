/* Shows GLib's locks to ThreadSanitizer. They are bare futexes, so it would report all that they guard as
 * races. .ci/sanitize links this into each program, where it stands before GLib's own functions. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* Meson also links this into its own trial programs, which have no sanitizer. */
#pragma weak __tsan_acquire
#pragma weak __tsan_release

#define REAL(name)                                  \
  ({                                                \
    static _Thread_local __typeof__(&name) real;    \
    real ? real : (real = dlsym(RTLD_NEXT, #name)); \
  })

void g_mutex_lock(GMutex* mutex) {
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex* mutex) {
  const gboolean locked = REAL(g_mutex_trylock)(mutex);
  if (locked) __tsan_acquire(mutex);
  return locked;
}

void g_mutex_unlock(GMutex* mutex) {
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond* condition, GMutex* mutex) {
  __tsan_release(mutex);
  REAL(g_cond_wait)(condition, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond* condition, GMutex* mutex, gint64 end) {
  __tsan_release(mutex);
  const gboolean signalled = REAL(g_cond_wait_until)(condition, mutex, end);
  __tsan_acquire(mutex);
  return signalled;
}
