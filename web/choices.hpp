#pragma once

#include <mutex>
#include <string_view>

#include "core/frame.hpp"

namespace followspot {

// The picks and names that operators have given. Safe to use from any thread.
class Choices {
 public:
  static constexpr size_t max_choices =
      10'000;  // beyond which the one that was needed longest ago is dropped

  // Takes {"id":3,"name":"Anna"}, {"id":3,"picked":true} or, for everyone, {"picked":false}. "stream" and
  // "run" may say whose id is meant. Throws, and changes nothing, if it is anything else.
  void obey(std::string_view command);

  void apply(Frame& frame);

 private:
  struct Choice {
    uint64_t id = 0;
    // Where these are not given, they become those of the next frame that fits.
    std::optional<std::string> stream, run;
    std::optional<std::string> name;
    std::optional<bool> picked;
    uint64_t last_needed = 0;
  };
  static Choice parse(std::string_view command);

  std::mutex mutex_;              // guards all below
  std::vector<Choice> choices_;   // oldest first
  bool overrides_picks_ = false;  // of elements upstream
  uint64_t clock_ = 0;
};

}  // namespace followspot
