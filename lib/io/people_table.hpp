#pragma once

#include "io/codec.hpp"
#include "io/columns.hpp"
#include "io/table.hpp"

namespace followspot {

// A table with a row for each person and frame, in any order: our own columns or MOTChallenge's. Only an
// index of the rows is held in memory.
class PeopleTable : public Source {
 public:
  explicit PeopleTable(const std::filesystem::path& path);

  // A frame with one row's person, or with nobody for a row that only marks a cut.
  std::optional<Frame> next() override;
  int first_frame_number() const override { return mot_; }
  bool may_have_names() const override { return has_names_; }

  // The numbers after that row's score. In MOTChallenge's ground truth they are class and visibility.
  std::vector<double> extras() const;

  // Whether the columns are MOTChallenge's.
  bool is_mot() const { return mot_; }

 private:
  struct Row {
    int64_t frame = 0;
    size_t stream = 0;  // in order of appearance
    LineReader::Position position;
  };

  bool read_header(bool csv);
  void find_extra_joints();
  bool assume_mot_columns();
  void index_row(LineReader::Position position);

  bool is_ours() const { return places_[column::stream] >= 0 || places_[column::predicted] >= 0; }
  bool has(int column) const { return !table_.cell(places_[column]).empty(); }
  std::string text(int column) const;
  float number(int column, float low = -max_coordinate) const;
  int64_t whole(int column, int64_t low, int64_t high) const;
  int64_t id() const;
  bool flag(int column) const;
  std::optional<Pose> pose() const;

  Table table_;
  std::array<int, column::count> places_{};  // -1 for a column that the table lacks
  JointLayout layout_;
  std::vector<std::array<int, 3>> extra_places_;  // of the layout's extra joints
  bool mot_ = true;                               // frames count from 1
  int64_t highest_id_ = -1;                       // as the file has it; -1 if it holds detections
  bool ids_from_zero_ = false, has_names_ = false;
  std::map<std::string, size_t> streams_;
  std::vector<Row> rows_;
  size_t next_row_ = 0;
};

}  // namespace followspot
