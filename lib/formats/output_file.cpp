#include "formats/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.hpp"

namespace followspot {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path, WriteMode mode) : name_(path), path_(path), mode_(mode) {
  std::error_code ignored;  // opening the file reports the same fault better
  const fs::file_status status = fs::status(path, ignored);
  regular_ = !fs::exists(status) || fs::is_regular_file(status);
  const bool empty = fs::is_regular_file(status) && fs::is_empty(path, ignored);

  if (!regular_ || (mode == WriteMode::growing && (empty || !fs::exists(status)))) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  } else if (mode == WriteMode::beside) {
    create_first_free("");
    name_ = path_;
  } else {
    if (fs::exists(status) && access(path.c_str(), W_OK) != 0) fail(errno);
    if (fs::exists(status) && fs::is_symlink(path)) name_ = fs::canonical(path);
    create_first_free(".partial");
    if (fs::exists(status)) fs::permissions(path_, status.permissions(), ignored);
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (mode_ == WriteMode::whole && path_ != name_) unlink(path_.c_str());
}

void OutputFile::create_first_free(std::string_view mark) {
  for (int count = 1; descriptor_ < 0; ++count) {
    path_.assign(name_).replace_filename(std::format("{}{}{}{}", name_.stem().string(), mark,
                                                     count > 1 ? std::format("_{}", count) : "",
                                                     name_.extension().string()));
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno != EEXIST) fail(errno);
  }
}

bool OutputFile::write_at_end(std::string_view text) const {
  for (size_t done = 0; done < text.size();) {
    const std::string_view rest = text.substr(done);
    const ssize_t count = regular_ ? pwrite(descriptor_, rest.data(), rest.size(), off_t(size_ + done))
                                   : write(descriptor_, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

void OutputFile::append(std::string_view text, std::string_view stopgap) {
  if (!(regular_ && !stopgap.empty() ? write_at_end(std::string(text).append(stopgap))
                                     : write_at_end(text))) {
    const int code = errno;
    // Half a line would spoil the file for its readers.
    if (regular_ && ftruncate(descriptor_, off_t(size_ + stopgap_.size())) == 0) write_at_end(stopgap_);
    fail(code);
  }
  size_ += std::ssize(text);
  stopgap_ = stopgap;
}

void OutputFile::commit() {
  if (descriptor_ < 0) return;
  // A file that is only in the cache must not replace one that is on the disk.
  if (path_ != name_ && fs::exists(name_) && fsync(descriptor_) != 0) fail(errno);
  // Network file systems report a full disk only now.
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (path_ != name_ && rename(path_.c_str(), name_.c_str()) != 0) fail(errno);
  path_ = name_;
}

void OutputFile::fail(int code) const {
  throw Error("cannot write {}: {}", name_.string(), std::generic_category().message(code));
}

}  // namespace followspot
