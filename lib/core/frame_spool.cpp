#include "core/frame_spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/draft.hpp"
#include "core/error.hpp"
#include "core/frame_codec.hpp"

namespace followspot {

FrameSpool::FrameSpool(const std::filesystem::path& folder)
    : name_("a temporary file in " + folder.string()) {
  std::string path = folder / ".followspot-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail_to_write(name_, errno);
  unlink(path.c_str());
  file_.reset(fdopen(descriptor, "w+b"));
  if (!file_) fail_to_write(name_, errno);
}

void FrameSpool::write(const Frame& frame) {
  const std::vector<uint8_t> bytes = encode_frame(frame);
  const size_t size = bytes.size();
  if (std::fwrite(&size, sizeof size, 1, file_.get()) != 1 ||
      std::fwrite(bytes.data(), size, 1, file_.get()) != 1)
    fail_to_write(name_, errno);
}

void FrameSpool::rewind() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0)
    fail_to_write(name_, errno);  // it writes what is left in the buffer
}

std::optional<Frame> FrameSpool::read() {
  size_t size = 0;
  if (std::fread(&size, sizeof size, 1, file_.get()) != 1 && std::feof(file_.get())) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  if (std::fread(bytes.data(), size, 1, file_.get()) != 1) throw Error("cannot read {}", name_.string());
  std::span<const uint8_t> rest(bytes);
  return decode_frame(rest);
}

}  // namespace followspot
