#pragma once

#include <future>

#include "review/corrections.hpp"
#include "review/thumbnails.hpp"

namespace followspot {

// One sitting at a track file and its video. For one thread at a time.
class Review {
 public:
  static constexpr int row_length = 8;  // thumbnails

  // What is shown of an id.
  struct Row {
    SightingList thumbnails;
    std::vector<std::pair<int64_t, int64_t>>
        spans;  // first and last frames; gaps too short to draw are closed
  };
  struct Duplicate {
    uint64_t id = 0;
    float likeness = 0;
    bool likely = false;
  };
  struct Saving {
    bool busy = false;
    std::filesystem::path earlier;  // where the file that was last replaced is now
    std::string problem;
  };

  Review(Footage& footage, const std::filesystem::path& tracks,
         const std::function<void(Time)>& progress = {});

  const std::filesystem::path& path() const { return path_; }
  const Footage::Facts& facts() const { return footage_.facts(); }
  // Their boxes are fractions of the picture.
  const Corrections& corrections() const { return corrections_; }
  Thumbnails& thumbnails() { return thumbnails_; }

  // Runs one of the functions of Corrections.
  uint64_t correct(const std::function<uint64_t(Corrections&)>& correction);
  // Throws if the file's format has no room for names.
  void require_names() const;

  const Row& row(uint64_t id) const { return rows_.at(id).row; }
  // A row's worth of an id's sightings, evenly from one frame to another.
  SightingList between(uint64_t id, int64_t first, int64_t last) const;
  // The ids that look most like this one and are never seen with it, best first. It knows only the
  // thumbnails that have been made so far.
  std::vector<Duplicate> duplicates(uint64_t id, size_t count);

  // Writes the file on another thread, after copying the one that is there to NAME.earlier.EXT.
  void save();
  const Saving& saving();
  bool is_saved();
  // Waits for any saving. Writes what is still unsaved to NAME.unsaved.EXT, and returns that name, if any.
  std::filesystem::path close();

 private:
  struct Summary {
    Row row;
    std::tuple<size_t, uint32_t, uint32_t> made_from;  // the count, first and last of the sightings
    std::shared_ptr<const Embedding> clothes;
  };
  // A file as it was when it was read.
  struct Source {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
  };

  void update_rows();
  void update_clothes();
  float continuity(const ReviewedPerson& a, const ReviewedPerson& b) const;
  void require_source_unchanged() const;

  Footage& footage_;
  std::filesystem::path path_;
  Source source_;
  Corrections corrections_;
  Thumbnails thumbnails_;
  std::map<uint64_t, Summary> rows_;
  std::pair<int, size_t> clothes_as_of_{-1, 0};  // the version, and the thumbnails that were still to come

  Saving saving_;
  int saved_version_ = 0, version_being_saved_ = 0;
  std::filesystem::path copy_;  // of the earlier file; belongs to writing_ while that runs
  std::future<void> writing_;
};

}  // namespace followspot
