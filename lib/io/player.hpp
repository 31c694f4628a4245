#pragma once

#include "io/track_file.hpp"

namespace followspot {

// Looks a track file's frames up by number. Going forward is fast; going back reads the file again.
class Player {
 public:
  explicit Player(std::filesystem::path path);

  // One for each stream. Outside the file's frames that is one without people.
  std::vector<Frame> at(int64_t number);
  // Whether the file has frames after the last that was asked for.
  bool has_more() const { return ahead_.has_value(); }

 private:
  void rewind();

  std::filesystem::path path_;
  std::optional<TrackReader> reader_;
  std::optional<Frame> ahead_;
  Frame blank_;
  int64_t last_ = -1;
};

}  // namespace followspot
