#pragma once

#include <set>

#include "followspot/frame.hpp"

namespace followspot {

// People as they are typed on a command line: ids or names, as in "7" or "Anna, cam2:9". An id may have its
// stream in front. The case of a name's ASCII letters does not matter.
class Selection {
 public:
  Selection() = default;
  explicit Selection(std::string_view list);

  bool empty() const { return ids_.empty() && names_.empty(); }
  // Nobody without an id is.
  bool includes(const Identity& person, std::string_view stream) const;

 private:
  std::set<std::string> ids_, names_;
};

// Splits at commas, semicolons and line ends. Each item but the first keeps the separator in front of it.
std::vector<std::string_view> list_items(std::string_view list);
// Without separators and blanks at its ends.
std::string bare_item(std::string_view item);
// "3" or "cam1:3" without blanks and leading zeros, or nothing if the item is no id.
std::string id_in_item(std::string_view item);

}  // namespace followspot
