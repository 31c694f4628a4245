#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "review/footage.hpp"
#include "review/sightings.hpp"

namespace followspot {

// A picture of one sighting: the person alone, or the whole frame.
struct Still {
  uint32_t sighting = 0;
  bool whole_frame = false;

  auto operator<=>(const Still&) const = default;
};

// Makes pictures of sightings on a thread of its own: first those that someone is waiting for, and meanwhile
// the rest in one pass through the video. Its functions are for any thread, and do not wait for the video.
class Thumbnails {
 public:
  // The boxes of `sightings` are fractions of the picture. Both must outlive this.
  Thumbnails(Footage& footage, const std::vector<Sighting>& sightings);

  // Replaces the list of those that are waited for. Returns the JPEGs of the ones that are ready; an empty
  // one could not be made.
  std::map<Still, std::string> fetch(const std::vector<Still>& stills);
  // Has these looked at when there is time.
  void plan(const SightingList& sightings);
  size_t planned() const;

  // The mean of those that have been looked at, with unit length. Null if none has.
  std::shared_ptr<const Embedding> clothes(const SightingList& sightings) const;
  // Why a picture last failed, if one has.
  std::string problem() const;

 private:
  // Waits for something to do. They are all of one frame.
  std::vector<Still> next_stills(const std::stop_token& stop);
  void make(const Still& still, const View& view);
  void keep(const Still& still, std::string jpeg);
  void work(const std::stop_token& stop);

  Footage& footage_;
  const std::vector<Sighting>& sightings_;

  mutable std::mutex mutex_;  // guards all below; the video is not touched while it is held
  std::condition_variable_any wake_;
  std::set<Still> awaited_, planned_;
  std::map<Still, std::string> jpegs_;
  std::deque<Still> oldest_first_;
  size_t bytes_ = 0;
  std::map<uint32_t, Embedding> clothes_;
  std::string problem_;

  std::jthread thread_;
};

}  // namespace followspot
