#include "core/draft.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/error.hpp"

namespace followspot {

namespace fs = std::filesystem;

namespace {

// 0, or the reason why it failed.
int create(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return descriptor >= 0 && close(descriptor) == 0 ? 0 : errno;
}

// Failures name `output`, which is what the user asked for.
fs::path create_unused(const fs::path& name, const fs::path& output) {
  fs::path path = name;
  for (int count = 2; const int code = create(path); ++count) {
    if (code == ENOENT)
      throw Error("cannot write {}: there is no folder {}", output.string(), name.parent_path().string());
    if (code != EEXIST) fail_to_write(output, code);
    path.replace_filename(std::format("{}_{}{}", name.stem().string(), count, name.extension().string()));
  }
  return path;
}

int flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const int code = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  return code;
}

}  // namespace

void fail_to_write(const fs::path& name, int code) {
  throw Error("cannot write {}: {}", name.string(), std::generic_category().message(code));
}

fs::path create_unused(const fs::path& name) { return create_unused(name, name); }

Draft::Draft(fs::path name) : name_(std::move(name)) {
  if (name_.empty()) return;
  const std::string extension = name_.extension();  // it chooses the format, whatever a link points to
  std::error_code ignored;  // creating the file reports the same fault better; and not all have permissions
  const fs::file_status earlier = fs::status(name_, ignored);
  if (exists(earlier)) {
    if (!is_regular_file(earlier)) throw Error("cannot write {}: it is not a regular file", name_.string());
    if (access(name_.c_str(), W_OK) != 0) fail_to_write(name_, errno);
    if (is_symlink(name_)) name_ = canonical(name_);
  }
  path_ = create_unused(fs::path(name_).replace_extension(".partial" + extension), name_);
  if (exists(earlier)) permissions(path_, earlier.permissions(), ignored);
}

Draft::~Draft() {
  if (!kept_) unlink(path_.c_str());
}

void Draft::publish() {
  if (path_ == name_) return;
  // A file that is only in the cache must not replace one that is on the disk.
  if (const int code = exists(name_) ? flush_to_disk(path_) : 0) fail_to_write(name_, code);
  keep();  // it is whole, even if it cannot have its name
  if (rename(path_.c_str(), name_.c_str()) != 0) fail_to_write(name_, errno);
  path_ = name_;
}

}  // namespace followspot
