#include "web/choices.hpp"

#include <unordered_map>

#include "core/names.hpp"
#include "io/codec.hpp"
#include "io/json.hpp"

namespace followspot {

Choices::Choice Choices::parse(std::string_view command) try {
  const Json object = Json::parse(command);
  const auto text = [&](const char* name) {
    return field(object, name).is_null() ? std::nullopt : std::optional(text_or_empty(object, name));
  };
  Choice choice{uint64_t(whole_or(object, "id", 0, 1, max_id)), text("stream"), text("run")};
  if (object.contains("name")) choice.name = checked_name(text_or_empty(object, "name"));
  if (object.contains("picked")) choice.picked = flag_or(object, "picked", false);
  if (!choice.name && !choice.picked) throw Error(R"(a command must have "name" or "picked")");
  if (choice.id == 0 && (choice.name || *choice.picked)) throw Error(R"("id" is missing)");
  return choice;
} catch (const Json::exception& error) {
  throw Error("{}", describe(error));
}

void Choices::obey(std::string_view command) {
  Choice choice = parse(command);
  const std::scoped_lock lock(mutex_);
  overrides_picks_ |= choice.id == 0;
  for (Choice& earlier : choices_) {
    const bool same = earlier.id == choice.id && earlier.stream == choice.stream &&
                      (!choice.run || earlier.run == choice.run);
    if (same && choice.name) earlier.name.reset();
    if ((same || choice.id == 0) && choice.picked) earlier.picked.reset();
  }
  std::erase_if(choices_, [](const Choice& spent) { return !spent.name && !spent.picked; });
  if (choice.id == 0) return;
  if (choices_.size() == max_choices)
    choices_.erase(std::ranges::min_element(choices_, {}, &Choice::last_needed));
  choice.last_needed = ++clock_;
  choices_.push_back(std::move(choice));
}

void Choices::apply(Frame& frame) {
  const std::scoped_lock lock(mutex_);
  std::unordered_map<uint64_t, Person*> people;
  for (Person& person : frame.people) {
    person.picked &= !overrides_picks_;
    people[person.id] = &person;
  }
  if (frame.run.empty()) return;  // no ids, as when a stream has a gap
  for (Choice& choice : choices_) {
    if (!choice.stream) choice.stream = frame.stream;
    if (choice.stream != frame.stream) continue;
    if (!choice.run) choice.run = frame.run;
    // In another run of the tracker, the same id is someone else.
    const auto found = people.find(choice.id);
    if (found == people.end() || choice.run != frame.run) continue;
    if (choice.name) found->second->name = *choice.name;
    if (choice.picked) found->second->picked = *choice.picked;
    choice.last_needed = ++clock_;
  }
}

}  // namespace followspot
