#include "web/desk/state_file.hpp"

#include "core/names.hpp"
#include "io/codec.hpp"
#include "io/json.hpp"
#include "io/line_reader.hpp"
#include "io/output_file.hpp"
#include "web/desk/people_list.hpp"

namespace followspot {
namespace {

constexpr uintmax_t max_bytes = 64 << 20;

Json json_of(const Choice& choice) {
  Json json = Json::object();
  if (const auto& caption = choice.caption)
    json = {
        {"name", caption->name}, {"subtitle", caption->subtitle}, {"colour", colour_text(caption->colour)}};
  if (choice.picked) json["picked"] = *choice.picked;
  return json;
}

Choice choice_in(const Json& json) {
  Choice choice;
  if (json.contains("name")) {
    choice.caption = {checked_name(text_or_empty(json, "name")),
                      checked_name(text_or_empty(json, "subtitle")),
                      parse_colour(text_or_empty(json, "colour"))};
  }
  if (json.contains("picked")) choice.picked = flag_or(json, "picked", false);
  return choice;
}

Choices choices_in(const Json& json) {
  if (!json.is_object() || !json.contains("desk")) throw Error("it is not a desk's state");
  if (const int64_t version = as_whole(field(json, "version"), "version", 1, INT32_MAX);
      version > desk_file_version)
    throw Error("it has version {}, but this release reads only up to {}; use a newer Followspot", version,
                desk_file_version);
  const Json& desk = field(json, "desk");
  Choices choices{flag_or(desk, "direct", false), flag_or(desk, "cleared", false),
                  flag_or(desk, "preview_ignores_upstream_picks", false),
                  flag_or(desk, "programme_ignores_upstream_picks", false)};
  for (const Json& person : list_or_empty(desk, "people")) {
    choices.people.push_back({{uint64_t(as_whole(field(person, "id"), "id", 1, max_id)),
                               text_or_empty(person, "stream"), text_or_empty(person, "run")},
                              choice_in(field(person, "preview")),
                              choice_in(field(person, "programme")),
                              text_or_empty(person, "upstream_name"),
                              flag_or(person, "shown_since_clear", false)});
  }
  return choices;
}

}  // namespace

Choices read_choices(const std::filesystem::path& path) {
  std::ifstream file = open_input(path);
  try {
    if (file_size(path) > max_bytes) throw Error("it is too large to be a desk's state");
    return choices_in(Json::parse(file));
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), describe(error));
  }
}

void write_choices(const std::filesystem::path& path, const Choices& choices) {
  Json people = Json::array();
  for (const auto& [key, preview, programme, upstream_name, shown_since_clear] : choices.people) {
    if (!key.stream || !key.run) continue;  // in the next process, such an id would fall to a stranger
    people.push_back({{"stream", *key.stream},
                      {"run", *key.run},
                      {"id", key.id},
                      {"preview", json_of(preview)},
                      {"programme", json_of(programme)},
                      {"upstream_name", upstream_name},
                      {"shown_since_clear", shown_since_clear}});
  }
  const Json json{{"version", desk_file_version},
                  {"desk",
                   {{"direct", choices.direct},
                    {"cleared", choices.cleared},
                    {"preview_ignores_upstream_picks", choices.preview_ignores_upstream_picks},
                    {"programme_ignores_upstream_picks", choices.programme_ignores_upstream_picks},
                    {"people", std::move(people)}}}};
  OutputFile file(path, WriteMode::whole);
  file.append(json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
  file.commit();
}

}  // namespace followspot
