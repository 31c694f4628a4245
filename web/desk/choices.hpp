#pragma once

#include <optional>
#include <string>
#include <vector>

// What operators have decided: the part of a desk that outlives the process.
namespace followspot {

// What someone's strap says. What is left empty comes from the list of people.
struct Caption {
  std::string name, subtitle;
  std::optional<uint32_t> colour;  // 0xRRGGBB

  bool operator==(const Caption&) const = default;
};

// What is not chosen stays as it comes from upstream.
struct Choice {
  std::optional<Caption> caption;
  std::optional<bool> picked;

  bool operator==(const Choice&) const = default;
};

// One id of one run of a tracker. What is not given becomes that of the next frame that fits.
struct PersonKey {
  uint64_t id = 0;
  std::optional<std::string> stream, run;

  bool operator==(const PersonKey&) const = default;
};

struct PersonChoices {
  PersonKey key;
  Choice preview, programme;
  std::string upstream_name;  // as it last came on a frame
  bool shown_since_clear = false;

  bool operator==(const PersonChoices&) const = default;
};

struct Choices {
  bool direct = false;   // names and picks go on air without a take
  bool cleared = false;  // no name is on air, but for those who have been shown since
  bool preview_ignores_upstream_picks = false, programme_ignores_upstream_picks = false;
  std::vector<PersonChoices> people;  // the one that was chosen last is at the back

  bool operator==(const Choices&) const = default;
};

}  // namespace followspot
