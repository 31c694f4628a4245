#include "web/review_service.hpp"

#include <glib.h>

#include "core/owned.hpp"
#include "core/text.hpp"
#include "io/codec.hpp"
#include "web/json_response.hpp"

namespace followspot {
namespace {

constexpr size_t duplicates_shown = 3, max_asked = 500;

uint64_t id_in(const Json& object, const char* name) {
  return as_whole(field(object, name), name, 1, max_id);
}
int64_t frame_in(const Json& object, const char* name) {
  return as_whole(field(object, name), name, 0, max_frame_number);
}

const Json& short_list(const Json& object, const char* name) {
  const Json& list = list_or_empty(object, name);
  if (list.size() > max_asked) throw Error("\"{}\" has more than {} entries", name, max_asked);
  return list;
}

Json sightings_json(const Review& review, const SightingList& list) {
  Json json = Json::array();
  for (const uint32_t index : list) {
    const auto& [frame, elapsed, box, clarity, predicted] = review.corrections().sightings()[index];
    json.push_back({{"sighting", index},
                    {"frame", frame},
                    {"seconds", to_seconds(elapsed)},
                    {"box", {box.x, box.y, box.width, box.height}}});
  }
  return json;
}

Json status_json(Review& review) {
  const Review::Saving& saving = review.saving();
  return {{"version", review.corrections().version()},
          {"undo", review.corrections().last_done()},
          {"redo", review.corrections().last_undone()},
          {"saving", saving.busy},
          {"earlier", saving.earlier.filename().string()},
          {"problem", saving.problem.empty() ? review.thumbnails().problem() : saving.problem},
          {"saved", review.is_saved()},
          {"planned", review.thumbnails().planned()}};
}

Json ids_json(Review& review) {
  const std::vector<Sighting>& sightings = review.corrections().sightings();
  Json ids = Json::array();
  for (const auto& [id, subject] : review.corrections().subjects()) {
    ids.push_back({{"id", id},
                   {"name", subject.name},
                   {"frames", subject.sightings.size()},
                   {"seconds", to_seconds(sightings[subject.sightings.front()].elapsed)},
                   {"spans", review.row(id).spans},
                   {"thumbnails", sightings_json(review, review.row(id).thumbnails)}});
  }
  return {{"file", review.path().filename().string()},
          {"first", sightings.front().frame},
          {"last", sightings.back().frame},
          {"status", status_json(review)},
          {"ids", std::move(ids)}};
}

// The page asks again and again for what it shows, until it has it all.
Json news(Review& review, const Json& asked) {
  std::vector<Still> stills;
  const int64_t last = std::ssize(review.corrections().sightings()) - 1;
  for (const char* kind : {"thumbnails", "frames"}) {
    for (const Json& index : short_list(asked, kind))
      stills.push_back({uint32_t(as_whole(index, kind, 0, last)), kind == std::string_view("frames")});
  }
  Json json{{"thumbnails", Json::object()}, {"frames", Json::object()}, {"duplicates", Json::object()}};
  json["status"] = status_json(review);  // first, so that "planned": 0 means that the duplicates are final
  for (const auto& [still, jpeg] : review.thumbnails().fetch(stills)) {
    const auto text = adopt(g_base64_encode(reinterpret_cast<const guchar*>(jpeg.data()), jpeg.size()));
    json[still.whole_frame ? "frames" : "thumbnails"][std::to_string(still.sighting)] = text.get();
  }
  for (const Json& entry : short_list(asked, "duplicates")) {
    const uint64_t id = as_whole(entry, "duplicates", 1, max_id);
    if (!review.corrections().subjects().contains(id)) continue;  // another window has merged it
    Json& list = json["duplicates"][std::to_string(id)] = Json::array();
    for (const auto& [other, likeness, likely] : review.duplicates(id, duplicates_shown))
      list.push_back({{"id", other}, {"likeness", likeness}, {"likely", likely}});
  }
  return json;
}

uint64_t correct(Review& review, const Json& edit) {
  const std::string action = text_or_empty(edit, "action");
  if (action == "name") review.require_names();
  return review.correct([&](Corrections& corrections) {
    if (action == "merge") return corrections.merge(id_in(edit, "id"), id_in(edit, "other"));
    if (action == "split") return corrections.split(id_in(edit, "id"), frame_in(edit, "frame"));
    if (action == "name") return corrections.name(id_in(edit, "id"), text_or_empty(edit, "name"));
    if (action == "delete") return corrections.remove(id_in(edit, "id"));
    if (action == "undo") return corrections.undo();
    if (action == "redo") return corrections.redo();
    throw Error("\"action\" is {}, but must be merge, split, name, delete, undo or redo", excerpt(action));
  });
}

}  // namespace

Service review_service(Review& review) {
  const auto post = [](auto answer) {
    return Call{Call::write, [answer](const Request& request) {
                  return json_response(answer(Json::parse(request.body)));
                }};
  };
  Service service{.pages = {{"/", "review.html"}}};
  service.calls["/ids"] = {Call::read, [&](const Request&) { return json_response(ids_json(review)); }};
  service.calls["/news"] = post([&](const Json& asked) { return news(review, asked); });
  service.calls["/between"] = post([&](const Json& asked) {
    return sightings_json(
        review, review.between(id_in(asked, "id"), frame_in(asked, "first"), frame_in(asked, "last")));
  });
  service.calls["/correct"] = post([&](const Json& edit) {
    const uint64_t id = correct(review, edit);
    Json json = ids_json(review);
    json["id"] = id;
    return json;
  });
  service.calls["/save"] = post([&](const Json&) {
    review.save();
    return status_json(review);
  });
  return service;
}

}  // namespace followspot
