#include "render/names_and_picks.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

// Each item but the first keeps the separator that is in front of it.
std::vector<std::string_view> items_of(std::string_view list) {
  std::vector<std::string_view> items;
  while (!list.empty()) {
    items.push_back(list.substr(0, list.find_first_of(",;\n", 1)));
    list.remove_prefix(items.back().size());
  }
  return items;
}

std::string bare(std::string_view item) { return std::string(trimmed(item, " \t\r\n,;")); }

// "3" or "cam1:3" in the form that is looked up, or nothing if the text is no id.
std::string id_in(std::string_view text) {
  const std::string whole = bare(text);
  const size_t number = whole.rfind(':') + 1;
  const std::string_view digits = trimmed(std::string_view(whole).substr(number), " \t\r\n");
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return {};
  return whole.substr(0, number).append(
      digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)));
}

}  // namespace

NamesAndPicks::NamesAndPicks(const std::string& names, const std::string& pick) {
  std::string* last = nullptr;
  for (const std::string_view item : items_of(names)) {
    const size_t equals = item.find('=');
    if (const std::string id = id_in(item.substr(0, equals)); equals != std::string::npos && !id.empty()) {
      last = &(names_[id] = item.substr(equals + 1));
    } else if (last && equals == std::string::npos) {
      *last += item;  // the name has a comma in it
    } else if (!bare(item).empty()) {
      throw Error("names has '{}', but must read like '1=Anna, 2=Ben'", bare(item));
    }
  }
  for (auto& [id, name] : names_) name = bare(name);

  picks_.insert(bare(pick));  // the whole text may be one name with a comma in it
  for (const std::string_view item : items_of(pick))
    picks_.insert(id_in(item).empty() ? bare(item) : id_in(item));
  picks_.erase("");
}

void NamesAndPicks::apply(Frame& frame) const {
  if (names_.empty() && picks_.empty()) return;
  for (Person& person : frame.people) {
    if (person.id == 0) continue;
    for (const std::string& id : {std::to_string(person.id), std::format("{}:{}", frame.stream, person.id)}) {
      if (const auto found = names_.find(id); found != names_.end()) person.name = found->second;
      person.picked |= picks_.contains(id);
    }
    person.picked |= picks_.contains(person.name);
  }
}

}  // namespace followspot
