#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace followspot {

// The process's one T for `key`, which `make` is asked for if nobody uses it yet. It is destroyed with its
// last user, and wholly so before the next is made, so it may hold a lock on a file.
template <class T>
std::shared_ptr<T> shared_instance(const std::string& key, const std::function<std::unique_ptr<T>()>& make) {
  struct Entry {
    std::unique_ptr<T> object;
    int users = 0;
  };
  static std::mutex mutex;  // guards `entries`, and is held while an object is made or destroyed
  static auto& entries = *new std::map<std::string, Entry>;  // users may outlive main()

  const std::scoped_lock lock(mutex);
  auto entry = entries.find(key);
  if (entry == entries.end()) entry = entries.emplace(key, Entry{make()}).first;
  ++entry->second.users;
  return {entry->second.object.get(), [entry](T*) {
            const std::scoped_lock lock(mutex);
            if (--entry->second.users == 0) entries.erase(entry);
          }};
}

}  // namespace followspot
