#include "inference/weights.hpp"

#include <torch/utils.h>

#include <fstream>

#include "core/draft.hpp"

namespace followspot {
namespace {

using nlohmann::json;

constexpr std::string_view format_version = "1";
constexpr uint64_t max_header_bytes = 1 << 22;
constexpr std::string_view scale_suffix = ".row_scale";

const std::map<std::string, at::ScalarType> types{
    {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}, {"I8", at::kChar}, {"I64", at::kLong}};

std::map<std::string, at::Tensor> state_of(const torch::nn::Module& module) {
  std::map<std::string, at::Tensor> state;
  for (const auto& item : module.named_parameters()) state[item.key()] = item.value();
  for (const auto& item : module.named_buffers()) state[item.key()] = item.value();
  return state;
}

at::Tensor read_tensor(std::ifstream& file, const json& entry, uint64_t start, uint64_t available) {
  const auto type = types.find(entry.at("dtype"));
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::array<uint64_t, 2>>();
  if (type == types.end()) throw Error("a tensor's type is unknown");
  auto bytes = double(at::elementSize(type->second));
  for (const int64_t size : shape) bytes *= size > 0 ? double(size) : NAN;
  if (begin > end || end > available || bytes != double(end - begin)) throw Error("it is cut short");

  const at::Tensor tensor = at::empty(shape, type->second);
  file.seekg(std::streamoff(start + begin))
      .read(static_cast<char*>(tensor.data_ptr()), std::streamsize(end - begin));
  return tensor.to(at::kFloat);
}

void read_contents(Weights& weights) {
  std::ifstream file(weights.path, std::ios::binary);
  const uint64_t size = file_size(weights.path);
  uint64_t header_size = 0;
  if (!file.read(reinterpret_cast<char*>(&header_size), 8) ||
      header_size > std::min(size - 8, max_header_bytes)) {
    throw Error("it has no safetensors header");
  }
  std::string text(header_size, ' ');
  file.read(text.data(), std::streamsize(header_size));
  const json header = json::parse(text);
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(weights.metadata);
    } else {
      weights.tensors[name] = read_tensor(file, entry, 8 + header_size, size - 8 - header_size);
    }
  }
  for (auto& [name, tensor] : weights.tensors) {
    if (auto scale = weights.tensors.extract(name + std::string(scale_suffix))) tensor.mul_(scale.mapped());
    if (!std::isfinite(tensor.sum().item<float>()))
      throw Error("'{}' holds values that are not numbers", name);
  }
}

std::map<std::string, at::Tensor> compressed(const torch::nn::Module& module, int bits) {
  std::map<std::string, at::Tensor> stored;
  for (const auto& [name, value] : state_of(module)) {
    const at::Tensor tensor = value.detach().to(at::kCPU, at::kFloat).contiguous();
    if (bits == 32 || tensor.dim() < 2) {
      stored[name] = tensor;
    } else if (bits == 16 || tensor.numel() < 16384) {
      stored[name] = tensor.to(at::kHalf);
    } else {
      std::vector<int64_t> others(tensor.dim() - 1);
      std::iota(others.begin(), others.end(), 1);
      const at::Tensor scale = tensor.abs().amax(others, true).clamp_min(1e-12) / 127;
      stored[name] = (tensor / scale).round().to(at::kChar);
      stored[name + std::string(scale_suffix)] = scale;
    }
  }
  return stored;
}

}  // namespace

Weights read_weights(const std::filesystem::path& path) {
  if (!is_regular_file(path)) throw Error("the weights file {} does not exist", path.string());
  Weights weights{path};
  try {
    read_contents(weights);
  } catch (const c10::Error& error) {
    throw Error("{} is damaged: {}", path.string(), error.what_without_backtrace());
  } catch (const std::exception& error) {
    throw Error("{} is damaged or is no weights file: {}", path.string(), error.what());
  }
  return weights;
}

json Weights::configuration(std::string_view kind) const {
  const auto field = [&](const char* name) {
    return metadata.contains(name) ? metadata.at(name) : "unknown";
  };
  if (field("kind") != kind)
    throw Error("{} holds {} weights, not {} weights", path.string(), field("kind"), kind);
  if (field("version") != format_version) {
    throw Error("{} has format version {}, but this release reads version {}", path.string(),
                field("version"), format_version);
  }
  return json::parse(field("configuration"));
}

void Weights::load_into(torch::nn::Module& module, bool partly) const {
  const torch::NoGradGuard no_gradients;
  int loaded = 0;
  for (const auto& [name, target] : state_of(module)) {
    const auto source = tensors.find(name);
    if (source == tensors.end() && partly) continue;
    if (source == tensors.end()) throw Error("{} lacks the tensor '{}'", path.string(), name);
    if (source->second.sizes() != target.sizes()) {
      throw Error("{}: expected '{}' to be {}, but it is {}", path.string(), name, c10::str(target.sizes()),
                  c10::str(source->second.sizes()));
    }
    target.copy_(source->second);
    ++loaded;
  }
  if (loaded == 0) throw Error("{} has none of this network's tensors", path.string());
}

void write_weights(const std::filesystem::path& path, const torch::nn::Module& module, std::string_view kind,
                   const json& configuration, int bits) {
  const auto stored = compressed(module, bits);
  json header{{"__metadata__",
               {{"kind", kind}, {"version", format_version}, {"configuration", configuration.dump()}}}};
  size_t offset = 0;
  for (const auto& [name, tensor] : stored) {
    const auto type =
        std::ranges::find(types, tensor.scalar_type(), [](const auto& entry) { return entry.second; });
    header[name] = {{"dtype", type->first},
                    {"shape", tensor.sizes().vec()},
                    {"data_offsets", {offset, offset + tensor.nbytes()}}};
    offset += tensor.nbytes();
  }

  const std::string text = header.dump();
  const uint64_t header_size = text.size();
  Draft draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  file.write(reinterpret_cast<const char*>(&header_size), 8) << text;
  for (const auto& [name, tensor] : stored)
    file.write(static_cast<const char*>(tensor.data_ptr()), std::streamsize(tensor.nbytes()));
  file.close();
  if (!file) fail_to_write(path, errno);
  draft.publish();
}

}  // namespace followspot
