#pragma once

#include <glib-object.h>

#include <memory>

// A scope for every reference to a C library's object.
namespace followspot {

template <auto release>
struct ReleaseWith {
  void operator()(auto* object) const { release(object); }
};

// How a reference to a T is given up. Whatever is not a GObject needs a specialisation.
template <class T>
struct Release : ReleaseWith<g_object_unref> {};

// clang-format off
template <> struct Release<char> : ReleaseWith<g_free> {};
template <> struct Release<char*> : ReleaseWith<g_strfreev> {};
template <> struct Release<GBytes> : ReleaseWith<g_bytes_unref> {};
template <> struct Release<GDateTime> : ReleaseWith<g_date_time_unref> {};
template <> struct Release<GError> : ReleaseWith<g_error_free> {};
template <> struct Release<GMainContext> : ReleaseWith<g_main_context_unref> {};
template <> struct Release<GSource> : ReleaseWith<g_source_unref> {};
// clang-format on

template <class T>
using Owned = std::unique_ptr<T, Release<T>>;

// Takes over the caller's reference.
template <class T>
Owned<T> adopt(T* object) {
  return Owned<T>(object);
}

// Adds a reference to a GObject, or sinks a floating one.
template <class T>
Owned<T> share(T* object) {
  return adopt(g_object_ref_sink(object));
}

// Receives a C function's output parameter: f(Out(error)).
template <class T>
class Out {
 public:
  explicit Out(Owned<T>& owner) : owner_(owner) {}
  ~Out() { owner_.reset(raw_); }
  Out(const Out&) = delete;
  Out& operator=(const Out&) = delete;
  operator T**() { return &raw_; }

 private:
  Owned<T>& owner_;
  T* raw_ = nullptr;
};

}  // namespace followspot
