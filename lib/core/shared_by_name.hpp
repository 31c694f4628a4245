#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace followspot {

// The one object of that name, for as long as anyone holds it. An empty name shares nothing. `make` returns a
// shared pointer to a new one, and each place that calls this has names of its own.
template <class Make>
auto shared_by_name(const std::string& name, Make make) {
  if (name.empty()) return make();
  static std::mutex mutex;  // guards the objects
  static std::map<std::string, typename decltype(make())::weak_type> objects;
  const std::scoped_lock lock(mutex);
  auto object = objects[name].lock();
  if (!object) objects[name] = object = make();
  return object;
}

}  // namespace followspot
