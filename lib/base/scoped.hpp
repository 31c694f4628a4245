#pragma once

#include <memory>

namespace followspot {

// Gives a C library's object a scope: scoped<g_object_unref>(soup_server_new(...)).
template <auto release, class T>
std::shared_ptr<T> scoped(T* object) {
  return object ? std::shared_ptr<T>(object, release) : nullptr;
}

}  // namespace followspot
