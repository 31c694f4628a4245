#pragma once

#include <gst/gst.h>

#include <exception>

namespace followspot {

// Wraps the body of every C callback: an exception becomes an error on the bus, and `fallback` is returned.
template <class Result>
Result guard(gpointer element, Result fallback, auto&& body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    GST_ELEMENT_ERROR(element, STREAM, FAILED, ("%s", error.what()), (nullptr));
  } catch (...) {
    GST_ELEMENT_ERROR(element, LIBRARY, FAILED, ("a library threw an exception of an unknown type"),
                      (nullptr));
  }
  return fallback;
}

}  // namespace followspot
