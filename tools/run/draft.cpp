#include "run/draft.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "formats/output_file.hpp"

namespace followspot {

namespace fs = std::filesystem;

Draft::Draft(const std::string& name) : name_(name) {
  if (name.empty()) return;
  if (fs::exists(name_)) {
    if (!fs::is_regular_file(name_)) throw Error("cannot write {}: it is not a regular file", name);
    if (access(name.c_str(), W_OK) != 0) throw Error("cannot write {}: it is read-only", name);
    if (fs::is_symlink(name_)) name_ = fs::canonical(name_);
  } else if (name_.has_parent_path() && !fs::is_directory(name_.parent_path())) {
    throw Error("cannot write {}: there is no folder {}", name, name_.parent_path().string());
  }
  const fs::path partial =
      fs::path(name_).replace_extension(".partial" + fs::path(name).extension().string());
  path_ = OutputFile(partial, WriteMode::beside).path();
  std::error_code ignored;  // not every file system has permissions
  if (fs::exists(name_)) fs::permissions(path_, fs::status(name_).permissions(), ignored);
}

Draft::~Draft() {
  if (!path_.empty()) unlink(path_.c_str());
}

void Draft::publish() {
  if (!path_.empty()) fs::rename(std::exchange(path_, {}), name_);
}

}  // namespace followspot
