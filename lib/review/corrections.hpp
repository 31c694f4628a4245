#pragma once

#include "review/sightings.hpp"

namespace followspot {

// A track file's ids as a person corrects them. Each correction returns the id to look at next. One that
// cannot be made throws, and changes nothing.
class Corrections {
 public:
  explicit Corrections(Sightings sightings);

  const std::vector<Sighting>& sightings() const { return sightings_; }
  const Subjects& subjects() const { return subjects_; }
  const ReviewedPerson& subject(uint64_t id) const;

  // The first frame that shows the two in different places, which proves that they are two people.
  std::optional<int64_t> seen_together(uint64_t id, uint64_t other) const;

  // The lower id stays, with its name unless it has none.
  uint64_t merge(uint64_t id, uint64_t other);
  // From `frame` on, the sightings get a new id, without the name.
  uint64_t split(uint64_t id, int64_t frame);
  uint64_t name(uint64_t id, std::string_view name);
  uint64_t remove(uint64_t id);
  uint64_t undo();
  uint64_t redo();

  // As "merge 7 into 3". Empty if there is nothing to undo or redo.
  std::string last_done() const { return done_.empty() ? "" : done_.back().description; }
  std::string last_undone() const { return undone_.empty() ? "" : undone_.back().description; }
  // The same whenever the same corrections are in force; 0 for none.
  int version() const { return done_.empty() ? 0 : done_.back().version; }

 private:
  // Every correction moves some sightings from one id to another, where id 0 stands for the bin.
  struct Move {
    struct End {
      uint64_t id = 0;
      std::string name_before, name_after;
    };
    std::string description;
    End from, to;
    SightingList sightings;
    int version = 0;
  };

  void make(Move move);
  // Makes the move, and leaves it as the one that would take it back.
  void apply_and_reverse(Move& move);
  uint64_t shift(std::vector<Move>& from, std::vector<Move>& to);

  std::vector<Sighting> sightings_;
  Subjects subjects_;
  uint64_t last_id_;
  std::vector<Move> done_, undone_;
  int versions_ = 0;
};

}  // namespace followspot
