#include "job/timecode.hpp"

#include <gst/gst.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <span>

namespace followspot {
namespace {

// Follows `path` through the atoms between two offsets, to a handler whose subtype is "tmcd".
bool leads_to_timecode(std::istream& file, uint64_t at, uint64_t end,
                       std::span<const std::string_view> path) {
  for (alignas(8) std::array<char, 20> head{};
       file.seekg(std::streamoff(at)).read(head.data(), head.size());) {
    uint64_t size = GST_READ_UINT32_BE(head.data());
    if (size == 1) size = GST_READ_UINT64_BE(&head[8]);
    if (size < 8 || size > end - at) break;
    if (std::string_view(&head[4], 4) == path.front() &&
        (path.size() == 1 ? std::string_view(&head[16], 4) == "tmcd"
                          : leads_to_timecode(file, at + 8, at + size, path.subspan(1)))) {
      return true;
    }
    at += size;
  }
  file.clear();
  return false;
}

}  // namespace

bool has_timecode_track(const std::string& file) {
  constexpr std::array<std::string_view, 4> path{"moov", "trak", "mdia", "hdlr"};
  std::ifstream stream(file, std::ios::binary);
  return leads_to_timecode(stream, 0, std::filesystem::file_size(file), path);
}

}  // namespace followspot
