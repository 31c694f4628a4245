#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/error.hpp"

namespace followspot {

namespace fs = std::filesystem;

void OutputFile::Descriptor::reset(int value) {
  if (value_ >= 0) close(value_);
  value_ = value;
}

void OutputFile::open_locked(Descriptor& descriptor, const fs::path& path) const {
  descriptor.reset(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (descriptor.get() < 0) fail_to_write(name_, errno);
  // Any other failure means a file system without locks.
  if (regular_ && flock(descriptor.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error("cannot write {}: another element or program is writing it", name_.string());
}

OutputFile::OutputFile(const fs::path& name, WriteMode mode) : name_(name) {
  if (name == standard_output) {
    regular_ = false;
    file_.reset(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    if (file_.get() < 0) fail_to_write(name_, errno);
    return;
  }
  std::error_code ignored;  // opening the file reports the same fault better
  const fs::file_status status = fs::status(name, ignored);
  regular_ = !exists(status) || is_regular_file(status);
  if (regular_ && mode == WriteMode::beside) {
    name_ = create_unused(name);
  } else if (regular_ && (mode == WriteMode::whole || (exists(status) && !is_empty(name, ignored)))) {
    if (exists(status)) open_locked(earlier_, name);
    draft_.emplace(name);
  }
  open_locked(file_, path());
  if (draft_ && mode == WriteMode::growing) draft_->keep();
}

bool OutputFile::write_at_end(std::string_view text) const {
  for (size_t done = 0; done < text.size();) {
    const std::string_view rest = text.substr(done);
    const ssize_t count = regular_ ? pwrite(file_.get(), rest.data(), rest.size(), off_t(size_ + done))
                                   : write(file_.get(), rest.data(), rest.size());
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
    if (regular_ && ftruncate(file_.get(), off_t(size_ + stopgap_.size())) == 0) write_at_end(stopgap_);
    fail_to_write(name_, code);
  }
  size_ += std::ssize(text);
  stopgap_ = stopgap;
}

void OutputFile::commit() {
  if (file_.get() < 0) return;
  // Network file systems report a full disk only on closing. Closing a duplicate keeps the lock.
  if (close(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0)) != 0) fail_to_write(name_, errno);
  if (!regular_) file_.reset();  // a pipe's reader waits for that
  if (draft_) draft_->publish();
}

}  // namespace followspot
