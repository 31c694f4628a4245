#pragma once

#include <filesystem>
#include <string>

namespace followspot {

// An output while it is being written: a new file, NAME.partial.EXT. Unless it is kept or published, it is
// removed with this. An empty name makes none.
class Draft {
 public:
  explicit Draft(const std::string& name);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::string& path() const { return path_; }
  void keep() { path_.clear(); }
  // Gives it its name, in place of any earlier file.
  void publish();

 private:
  std::filesystem::path name_;
  std::string path_;
};

}  // namespace followspot
