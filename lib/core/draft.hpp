#pragma once

#include <filesystem>

// How outputs come to be without harm to earlier files.
namespace followspot {

// Makes an empty file called `name`, or NAME_2.EXT, NAME_3.EXT... where that is taken. Returns its path.
std::filesystem::path create_unused(const std::filesystem::path& name);

// An output while it is being written: a new file, NAME.partial.EXT. Unless it is kept or published, it is
// removed with this. An empty name makes none.
class Draft {
 public:
  explicit Draft(std::filesystem::path name);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void keep() { kept_ = true; }
  // Gives it its name in one step, in place of any earlier file.
  void publish();

 private:
  std::filesystem::path name_, path_;
  bool kept_ = false;
};

// Throws, with the system's words for `code`.
[[noreturn]] void fail_to_write(const std::filesystem::path& name, int code);

}  // namespace followspot
