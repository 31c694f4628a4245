#pragma once

#include <torch/nn/module.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

// Weights in safetensors files. Ours also carry their kind, their configuration and a format version.
namespace followspot {

struct Weights {
  std::filesystem::path path;
  std::map<std::string, at::Tensor> tensors;  // floats, whatever they were stored as
  std::map<std::string, std::string> metadata;

  // Throws unless the file is ours, of this kind, and of a version that this release reads.
  nlohmann::json configuration(std::string_view kind) const;

  template <class Configuration>
  Configuration configuration_as(std::string_view kind) const try {
    return configuration(kind).get<Configuration>();
  } catch (const nlohmann::json::exception& error) {
    throw Error("{} has a damaged configuration: {}", path.string(), error.what());
  }

  // Fills every parameter and buffer. With `partly`, those that the file lacks stay as they are.
  void load_into(torch::nn::Module& module, bool partly = false) const;
};

Weights read_weights(const std::filesystem::path& path);

// Large matrices are stored in `bits`: 32, 16, or 8 with a scale for each row. Replaces `path` in one step.
void write_weights(const std::filesystem::path& path, const torch::nn::Module& module, std::string_view kind,
                   const nlohmann::json& configuration, int bits);

}  // namespace followspot
