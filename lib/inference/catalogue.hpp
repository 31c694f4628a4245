#pragma once

#include <vector>

#include "inference/manifest.hpp"

namespace followspot {

struct Model {
  Manifest manifest;
  std::filesystem::path file;  // empty if it is not on this machine
};

// Holds the built-in manifests and weights.
std::filesystem::path builtin_folder();
// Where downloaded models go.
std::filesystem::path cache_folder();

// The models that are known by name: the built-in manifests, and those in the user's model folder.
class Catalogue {
 public:
  // An empty `model_folder` means FOLLOWSPOT_MODEL_DIR, if that is set.
  explicit Catalogue(std::filesystem::path model_folder = {});

  // By role, then the preferred first: those in the model folder, then the higher rank.
  const std::vector<Model>& models() const { return models_; }

  // `choice` is a name, a manifest's path, or empty for the preferred model that is here. Throws unless the
  // model has that role and its file exists.
  Model find(Role role, const std::string& choice = {}) const;

  // Whether the catalogue has a model of that name, and its file is on this machine.
  bool has(std::string_view name) const;

 private:
  Model locate(Manifest manifest) const;

  std::filesystem::path model_folder_;
  std::vector<Model> models_;
};

}  // namespace followspot
