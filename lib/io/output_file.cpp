#include "io/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

namespace followspot {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& name, WriteMode mode) : name_(name) {
  std::error_code ignored;  // opening the file reports the same fault better
  const fs::file_status status = fs::status(name, ignored);
  regular_ = !exists(status) || is_regular_file(status);
  if (regular_ && mode == WriteMode::beside) {
    name_ = create_unused(name);
  } else if (regular_ && (mode == WriteMode::whole || (exists(status) && !is_empty(name, ignored)))) {
    draft_.emplace(name);
  }
  descriptor_ = open(path().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write(name_, errno);
  if (draft_ && mode == WriteMode::growing) draft_->keep();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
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
    fail_to_write(name_, code);
  }
  size_ += std::ssize(text);
  stopgap_ = stopgap;
}

void OutputFile::commit() {
  if (descriptor_ < 0) return;
  // Network file systems report a full disk only now.
  if (close(std::exchange(descriptor_, -1)) != 0) fail_to_write(name_, errno);
  if (draft_) draft_->publish();
}

}  // namespace followspot
