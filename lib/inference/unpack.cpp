#include "inference/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <memory>

#include "core/error.hpp"

namespace followspot {

std::string unpack(std::string_view bytes, const std::string& name, size_t max_bytes) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(), archive_read_free);
  archive* reader = owner.get();
  const auto checked = [&](la_ssize_t result) {
    if (result >= 0) return result;
    const char* cause = archive_error_string(reader);
    throw Error("the archive cannot be read: {}", cause ? cause : "it is damaged");
  };
  archive_read_support_format_zip(reader);
  archive_read_support_format_tar(reader);
  archive_read_support_filter_gzip(reader);
  checked(archive_read_open_memory(reader, bytes.data(), bytes.size()));

  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
    // The warning is for a name that this locale cannot spell.
    if (status != ARCHIVE_WARN) checked(status);
    const char* path = archive_entry_pathname(entry);
    if (!path || archive_entry_filetype(entry) != AE_IFREG) continue;
    if (!(std::string("/") + path).ends_with('/' + name)) continue;

    std::string content;
    std::array<char, 65536> block;
    while (const la_ssize_t size = checked(archive_read_data(reader, block.data(), block.size()))) {
      if (content.size() + size > max_bytes)
        throw Error("{} is over the limit of {} MB", name, max_bytes >> 20);
      content.append(block.data(), size);
    }
    return content;
  }
  throw Error("the archive holds no {}", name);
}

}  // namespace followspot
