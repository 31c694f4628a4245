#pragma once

#include <cstdio>
#include <filesystem>

#include "core/frame.hpp"

namespace followspot {

// Frames that wait on disk, so that a long recording needs no memory. The file has no name, and goes with the
// process.
class FrameSpool {
 public:
  explicit FrameSpool(const std::filesystem::path& folder);

  // All writing comes before the first rewind().
  void write(const Frame& frame);
  void rewind();
  std::optional<Frame> read();

 private:
  struct Close {
    void operator()(FILE* file) const { std::fclose(file); }
  };

  std::filesystem::path name_;  // for messages
  std::unique_ptr<FILE, Close> file_;
};

}  // namespace followspot
