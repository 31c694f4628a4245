#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/pose.hpp"

// The columns of tables of people, in the order of our own .csv files.
namespace followspot::column {

enum Index : int {
  stream,
  frame,
  time,
  timecode,
  id,
  name,
  predicted,
  x,
  y,
  width,
  height,
  score,
  joints,  // x, y and confidence of each of COCO's
  utc = joints + 3 * coco_joint_count,
  run,
  picture_width,
  picture_height,
  cut,
  count,
};

const std::array<std::string, count>& names();

// The endings of a joint's headings. The joints beyond COCO's follow after all the columns above.
inline constexpr std::array<std::string_view, 3> joint_parts{"_x", "_y", "_confidence"};

// Whether a spreadsheet could take this text for a formula. It is then stored behind an apostrophe, and so is
// text that would look as if it had been.
constexpr bool needs_apostrophe(std::string_view text) {
  while (text.starts_with('\'') || text.starts_with(' ')) text.remove_prefix(1);
  return text.find_first_of("=+-@\t\r\n") == 0;
}

}  // namespace followspot::column
