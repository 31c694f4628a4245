#include "inference/catalogue.hpp"

#include <glib.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {

namespace fs = std::filesystem;

namespace {

fs::path from_environment(const char* name) { return g_getenv(name) ? g_getenv(name) : ""; }

}  // namespace

fs::path builtin_folder() {
  // Volatile, because a package manager may shorten the text inside the binary.
  static const char* const volatile installed = FOLLOWSPOT_INSTALLED_MODELS;
  const fs::path chosen = from_environment("FOLLOWSPOT_BUILTIN_DIR");
  return chosen.empty() ? fs::path(std::string(installed)) : chosen;
}

fs::path cache_folder() { return fs::path(g_get_user_cache_dir()) / "followspot" / "models"; }

Catalogue::Catalogue(fs::path model_folder)
    : model_folder_(model_folder.empty() ? from_environment("FOLLOWSPOT_MODEL_DIR")
                                         : std::move(model_folder)) {
  for (const fs::path& folder : {model_folder_, builtin_folder()}) {
    if (folder.empty()) continue;
    if (!is_directory(folder)) throw Error("the model folder {} does not exist", folder.string());
    for (const fs::path& path : fs::directory_iterator(folder)) {
      const auto has_its_name = [&](const Model& model) { return model.manifest.name == path.stem(); };
      if (is_manifest(path) && std::ranges::none_of(models_, has_its_name))
        models_.push_back(locate(read_manifest(path)));
    }
  }
  std::ranges::sort(models_, {}, [&](const Model& model) {
    const bool users = !model_folder_.empty() && model.file == model_folder_ / model.manifest.file;
    return std::tuple(model.manifest.role(), !users, -int64_t{model.manifest.rank}, model.manifest.name);
  });
}

Model Catalogue::locate(Manifest manifest) const {
  const fs::path beside = manifest.path.parent_path() / manifest.file;
  std::vector<fs::path> places{beside, cache_folder() / manifest.file};
  if (!model_folder_.empty()) {
    // A user's own manifest means the file beside it, whatever else has that name.
    const bool builtin = manifest.path.parent_path() == (builtin_folder() / "").parent_path();
    places.insert(places.begin() + (builtin ? 0 : 1), model_folder_ / manifest.file);
  }
  const auto found =
      std::ranges::find_if(places, [](const fs::path& place) { return is_regular_file(place); });
  return {std::move(manifest), found == places.end() ? fs::path() : *found};
}

bool Catalogue::has(std::string_view name) const {
  return std::ranges::any_of(
      models_, [&](const Model& model) { return model.manifest.name == name && !model.file.empty(); });
}

Model Catalogue::find(Role role, const std::string& choice) const {
  std::optional<Model> model;
  std::vector<std::string> known;
  for (const Model& each : models_) {
    const bool fits = each.manifest.role() == role;
    if (fits) known.push_back(each.manifest.name);
    if (!model && (choice.empty() ? fits && !each.file.empty() : each.manifest.name == choice)) model = each;
  }
  if (!model && choice.empty())
    throw Error("no {} model is installed in {}", name_of(role), builtin_folder().string());
  if (!model && (choice.ends_with(".json") || is_regular_file(fs::path(choice))))
    model = locate(read_manifest(choice));
  if (!model)
    throw Error("no {} model is called '{}'; give a manifest's path or one of {}", name_of(role), choice,
                joined(known));

  const Manifest& manifest = model->manifest;
  if (manifest.role() != role) {
    throw Error("'{}' is a {} model, where a {} model is needed", choice, name_of(manifest.role()),
                name_of(role));
  }
  if (model->file.empty()) {
    throw Error("the file {} of the model '{}' is missing; {}", manifest.file, manifest.name,
                manifest.source ? "fetch it with: followspot models get " + manifest.name
                                : "put it in the folder that model-dir names");
  }
  return *model;
}

}  // namespace followspot
