#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "core/device.hpp"

namespace followspot {

// The process's one T(file, device), for as long as anyone uses it: eight cameras share one copy of a model.
template <class T>
std::shared_ptr<const T> load_shared(const std::filesystem::path& file, Device device) {
  using Key = std::tuple<std::filesystem::path, std::filesystem::file_time_type, Device::Kind, int>;
  static std::mutex mutex;  // guards `loaded`, and is held while loading so that nothing loads twice
  static std::map<Key, std::weak_ptr<const T>> loaded;

  if (!is_regular_file(file)) throw Error("the model file {} does not exist", file.string());
  const std::scoped_lock lock(mutex);
  std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const T>& slot = loaded[{canonical(file), last_write_time(file), device.kind, device.index}];
  std::shared_ptr<const T> model = slot.lock();
  if (!model) slot = model = std::make_shared<const T>(file, device);
  return model;
}

}  // namespace followspot
