#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/time.hpp"

namespace followspot {

// What a file's header says and GStreamer's demuxers do not pass on. FFmpeg reads it.
struct Header {
  // Stays empty if FFmpeg does not know the file.
  explicit Header(const std::string& file);

  // Names each piece of metadata that `copy` lacks, or has with another value.
  std::vector<std::string> lost_in(const Header& copy) const;

  std::map<std::string, std::string> metadata;  // by its name in messages, such as "the timecode"
  std::vector<Time> sound_delays;               // for each track, by how much GStreamer stamps it late
};

}  // namespace followspot
