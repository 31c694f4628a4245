#include "perception/embedder.hpp"

#include "core/text.hpp"
#include "inference/scheduler.hpp"
#include "inference/shared_network.hpp"
#include "perception/crops.hpp"
#include "perception/spapde.hpp"

namespace followspot {
namespace {

// COCO's joints of one person after the other, in fractions of their crops.
std::vector<Joint> joints_within(std::span<const Box> crops, std::span<const Person> people) {
  std::vector<Pose> poses(people.size());
  for (size_t i = 0; i < people.size(); ++i) {
    if (people[i].pose) poses[i] = transformed(*people[i].pose, Affine::between(crops[i], {0, 0, 1, 1}));
  }
  return stacked(poses);
}

std::vector<Box> crops_of(std::span<const Person> people) {
  std::vector<Box> crops(people.size());
  std::ranges::transform(people, crops.begin(), [](const Person& person) {
    return Box::around(person.box.centre(), std::max(person.box.width, 1.F),
                       std::max(person.box.height, 1.F));
  });
  return crops;
}

// A half body is not stretched to look like a whole one: it keeps its shape, above blank rows.
std::vector<Array> run_with_joints(const Network& network, const View& view, std::span<const Person> people) {
  const Manifest& m = network.manifest();
  std::vector<Box> crops = crops_of(people);
  std::vector<int> filled_rows;
  for (Box& crop : crops) {
    const auto all = float(m.height);
    const float rows = std::round(std::clamp(float(m.width) * crop.height / crop.width, all / 2, all));
    crop.height *= all / rows;
    filled_rows.push_back(int(rows));
  }
  const auto fill = [&](int item, std::span<float> planes) {
    sample_colour(view, crops[item], m.width, m.height, m.normalisation, planes);
    const size_t area = planes.size() / 3, filled = size_t(filled_rows[item]) * m.width;
    for (size_t c = 0; c < 3; ++c) std::ranges::fill(planes.subspan(c * area + filled, area - filled), 0.F);
  };
  std::vector<Joint> joints = joints_within(crops, people);
  return network.run(int(crops.size()), m.width, m.height, fill, joints);
}

class OnnxEmbedder : public Embedder {
 public:
  OnnxEmbedder(const Model& model, Device device) : network_(model, device) {
    uint8_t black = 0;  // a manifest that does not fit is refused now, not at the first person
    OnnxEmbedder::vectors(Picture::packed(&black, 1, 1, 1, 1), std::array<Person, 1>{});
  }

 private:
  int batch_limit() const override { return network_.batch_limit(); }

  std::vector<float> vectors(const View& view, std::span<const Person> people) const override {
    const Manifest& m = network_.manifest();
    std::vector<Array> outputs = m.family == Family::spapde
                                     ? run_with_joints(network_, view, people)
                                     : run_on_crops(network_, view, crops_of(people), m.width, m.height);
    const std::vector<int64_t>& shape = outputs.front().shape;
    if (shape.size() < 2 || shape[0] != std::ssize(people) || shape[1] < 2 ||
        shape[0] * shape[1] != std::ssize(outputs.front().values)) {
      network_.refuse(outputs, "the output [people, size]");
    }
    return std::move(outputs.front().values);
  }

  Network network_;
};

class SpapdeEmbedder : public Embedder {
 public:
  SpapdeEmbedder(const Model& model, Device device) : network_(shared_network<Spapde>(model.file, device)) {}

 private:
  int batch_limit() const override { return network_->device.is_cuda() ? 64 : 4; }

  std::vector<float> vectors(const View& view, std::span<const Person> people) const override {
    const Inference inference;
    const int height = network_->config().height, width = height / 2;
    const at::Tensor crops = at::empty({std::ssize(people), 3, height, width});
    const std::vector<Box> boxes = crops_of(people);
    for (int i = 0; i < std::ssize(people); ++i) {
      sample_colour(view, boxes[i], width, height, {.deviation = {255, 255, 255}, .padding = 114},
                    {crops[i].data_ptr<float>(), size_t(crops[i].numel())});
    }
    std::vector<Joint> all_joints = joints_within(boxes, people);
    const at::Tensor joints = at::from_blob(all_joints.data(), {std::ssize(people), coco_joint_count, 3});
    const at::Tensor result = network_->forward(crops.to(network_->device), joints.to(network_->device))
                                  .embedding.cpu()
                                  .contiguous();
    return {result.data_ptr<float>(), result.data_ptr<float>() + result.numel()};
  }

  std::shared_ptr<const Deployed<Spapde>> network_;
};

}  // namespace

std::unique_ptr<Embedder> Embedder::load(const Model& model, Device device) {
  if (extension_of(model.manifest.file) == ".onnx" || model.manifest.family != Family::spapde)
    return std::make_unique<OnnxEmbedder>(model, device);
  return std::make_unique<SpapdeEmbedder>(model, device);
}

void Embedder::embed(const View& view, std::span<Person* const> people) const {
  std::vector<Person> seen;
  for (const Person* person : people) transform(seen.emplace_back(*person), view.picture_from_view.inverse());
  Jobs jobs;
  add_batches(jobs, int(people.size()), batch_limit(), [&](int begin, int end) {
    const std::vector<float> all = vectors(view, std::span(seen).subspan(begin, end - begin));
    const size_t size = all.size() / (end - begin);
    for (int i = begin; i < end; ++i)
      people[i]->embedding = unit_embedding(std::span(all).subspan((i - begin) * size, size));
  });
  run_on_workers(jobs);
}

}  // namespace followspot
