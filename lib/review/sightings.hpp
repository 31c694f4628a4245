#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "core/frame.hpp"

namespace followspot {

// Someone with an id in one frame of a track file.
struct Sighting {
  int64_t frame = 0;
  Time elapsed{0};  // since the video's frame 0
  Box box;
  float clarity = 0;  // how well it would do as a picture of them, from 0 to 1
  bool predicted = false;
};

// Places in Sightings::all, rising. So they are also in the order of their frames.
using SightingList = std::vector<uint32_t>;

// All that one id stands for.
struct ReviewedPerson {
  std::string name;
  SightingList sightings;

  bool operator==(const ReviewedPerson&) const = default;
};

using Subjects = std::map<uint64_t, ReviewedPerson>;

// What a review needs of a track file. It leaves out the joints, so that hours fit in memory.
struct Sightings {
  static constexpr size_t max_sightings = 50'000'000, max_ids = 20'000;

  // `rate` is the video's, for files without times. `progress` hears how far into the video the file has been
  // read, and may throw.
  Sightings(const std::filesystem::path& path, double rate, const std::function<void(Time)>& progress = {});

  std::vector<Sighting> all;  // in the file's order
  Subjects subjects;          // as the file has them
  int width = 0, height = 0;  // of the picture that the boxes refer to; 0 if the file does not say
};

// Writes the file that the sightings were read from again, with the ids and names of `subjects`. Sightings
// that are no subject's are left out. `before_replacing` runs when the new file is whole.
void write_corrected(const std::filesystem::path& from, const std::filesystem::path& to, double rate,
                     const Subjects& subjects, const std::function<void()>& before_replacing = {});

}  // namespace followspot
