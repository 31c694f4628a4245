#include "training/reid_training.hpp"

#include <torch/utils.h>

#include <random>

#include "learning/optimise.hpp"
#include "learning/runtime.hpp"
#include "reid/spapde.hpp"
#include "training/reid_losses.hpp"
#include "training/reid_samples.hpp"

namespace followspot {
namespace {

constexpr int crops_per_person = 4;

// Clothes in other colours make another person, so each order of the channels multiplies the identities.
constexpr std::array<std::array<int64_t, 3>, 6> channel_orders{
    {{0, 1, 2}, {2, 1, 0}, {1, 0, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}}};

at::Tensor joints_of(const std::vector<Pose>& poses) {
  return at::from_blob(const_cast<Pose*>(poses.data()), {std::ssize(poses), joint_count, 3}) /
         at::tensor({ReidCrops::width, ReidCrops::height, 1});
}

class Store {
 public:
  Store(const ReidCrops& crops, c10::Device device)
      : pixels_(at::from_blob(const_cast<uint8_t*>(crops.pixels.data()),
                              {std::ssize(crops.poses), ReidCrops::height, ReidCrops::width, 3}, at::kByte)
                    .to(device)),
        joints_(joints_of(crops.poses).to(device)) {}

  ReidSamples take(const at::Tensor& indices) const {
    const at::Tensor here = indices.to(pixels_.device());
    return {pixels_.index_select(0, here).permute({0, 3, 1, 2}) / 255.0, joints_.index_select(0, here)};
  }

 private:
  at::Tensor pixels_, joints_;
};

struct Batch {
  std::vector<int64_t> crops, labels, channels;
};

Batch draw_batch(const std::vector<std::vector<int64_t>>& crops_by_person, int people, std::mt19937 random) {
  Batch batch;
  for (int i = 0; i < people; ++i) {
    const size_t person = random() % crops_by_person.size(),
                 order = random() % 2 ? 0 : random() % channel_orders.size();
    for (int k = 0; k < crops_per_person; ++k) {
      batch.crops.push_back(crops_by_person[person][random() % crops_by_person[person].size()]);
      batch.labels.push_back(int64_t(person * channel_orders.size() + order));
      batch.channels.insert(batch.channels.end(), channel_orders[order].begin(), channel_orders[order].end());
    }
  }
  return batch;
}

Retrieval score_retrieval(const at::Tensor& queries, const at::Tensor& gallery, const ReidCrops& crops) {
  const auto same = [](const std::vector<int>& values) {
    return at::tensor(values).unsqueeze(0) == at::tensor(values).unsqueeze(1);
  };
  const at::Tensor too_easy = same(crops.people) & same(crops.cameras);
  const at::Tensor order = queries.mm(gallery.t()).masked_fill(too_easy, -2).argsort(1, true);
  at::Tensor hits = (same(crops.people) & ~too_easy).gather(1, order).to(at::kFloat);
  hits = hits.index({hits.sum(1) > 0});
  const at::Tensor precision = hits.cumsum(1) / at::arange(1, hits.size(1) + 1);
  return {hits.select(1, 0).mean().item<double>(),
          ((precision * hits).sum(1) / hits.sum(1)).mean().item<double>()};
}

}  // namespace

void train_reid(const ReidCrops& crops, const ReidTraining& training) {
  const Schedule& schedule = training.schedule;
  std::map<int, std::vector<int64_t>> by_person;
  for (int64_t i = 0; i < std::ssize(crops.people); ++i) by_person[crops.people[i]].push_back(i);
  std::vector<std::vector<int64_t>> crops_by_person;
  crops_by_person.reserve(by_person.size());
  for (auto& [person, indices] : by_person) crops_by_person.push_back(std::move(indices));
  if (crops_by_person.size() < 2)
    throw Error("training needs at least two people, but has {}", crops_by_person.size());

  at::manual_seed(schedule.seed);
  torch::nn::Module all;
  const auto network = all.register_module(
      "network", schedule.start.empty() ? std::make_shared<Spapde>(training.config)
                                        : std::make_shared<Spapde>(read_weights(schedule.start)));
  if (!training.backbone.empty()) read_weights(training.backbone).load_into(*network, true);
  const SpapdeConfig& config = network->config();
  const auto classes = int64_t(crops_by_person.size() * channel_orders.size());
  const at::Tensor classifier =
      all.register_parameter("classifier", at::randn({classes, config.embedding}) * 0.01);
  const at::Tensor centres = all.register_parameter("centres", at::zeros({classes, config.embedding}));
  const c10::Device device = torch_device(Device::parse(schedule.device));
  all.to(device);

  const Store store(crops, device);
  optimise(all, schedule, nlohmann::json{config, classes}.dump(), [&](int step) {
    const Batch batch =
        draw_batch(crops_by_person, training.batch_people, std::mt19937(schedule.seed * 1000003 + step));
    ReidSamples samples = store.take(at::tensor(batch.crops));
    samples.crops = samples.crops.gather(
        1, at::tensor(batch.channels).to(device).view({-1, 3, 1, 1}).expand_as(samples.crops));
    samples.reframe();
    samples.occlude(0.4);
    samples.degrade();
    samples.disturb_joints();
    samples.resize(config.height);

    const at::Tensor labels = at::tensor(batch.labels).to(device);
    const auto [pooled, embedding] = network->forward(samples.crops, samples.joints);
    return smoothed_cross_entropy(embedding.mm(classifier.t()), labels) + triplet_loss(pooled, labels) +
           5e-4 * centre_loss(pooled, centres, labels);
  });
  write_weights(schedule.output, *network, Spapde::kind, config, schedule.bits);
  remove_checkpoint(schedule);
}

ReidScores evaluate_reid(const std::filesystem::path& weights, const ReidCrops& crops,
                         const PoseLabeller& label, const std::string& device_name) {
  const torch::NoGradGuard no_gradients;
  const c10::Device device = torch_device(Device::parse(device_name));
  Spapde network(read_weights(weights));
  network.to(device);
  const auto embed = [&](ReidSamples samples) {
    samples.resize(network.config().height);
    const at::Tensor embedding =
        network.forward(samples.crops.to(device), samples.joints.to(device)).embedding;
    return (embedding / embedding.norm(2, 1, true)).cpu();
  };

  // The occluders are made on the CPU from a fixed seed, so that every network meets the same ones.
  at::manual_seed(1);
  const Store store(crops, at::kCPU);
  const at::Tensor order = at::randperm(std::ssize(crops.people));
  std::vector<at::Tensor> clear, occluded;
  for (const at::Tensor& indices : order.split(32)) {
    ReidSamples samples = store.take(indices);
    clear.push_back(embed(samples));
    samples.occlude(1);
    const at::Tensor pixels = (samples.crops * 255).round().to(at::kByte).permute({0, 2, 3, 1}).contiguous();
    samples.joints = joints_of(label({pixels.data_ptr<uint8_t>(), size_t(pixels.numel())}));
    occluded.push_back(embed(samples));
  }
  const at::Tensor gallery = at::cat(clear).index_select(0, order.argsort());
  return {score_retrieval(gallery, gallery, crops),
          score_retrieval(at::cat(occluded).index_select(0, order.argsort()), gallery, crops)};
}

}  // namespace followspot
