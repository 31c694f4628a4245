#pragma once

#include <map>

#include "core/frame.hpp"
#include "core/selection.hpp"

namespace followspot {

// Names and picks as they are typed on a command line. An id may have its stream in front: "cam1:3".
class NamesAndPicks {
 public:
  NamesAndPicks() = default;
  // `names` reads "1=Anna, 4=Anna, 7=Smith, Ben". `pick` lists ids or names: "7" or "Anna, 9".
  NamesAndPicks(const std::string& names, const std::string& pick);

  // Leaves everyone else as they are.
  void apply(Frame& frame) const;

 private:
  std::map<std::string, std::string, std::less<>> names_;
  Selection picks_;
};

}  // namespace followspot
