#include "perception/appearance_sampler.hpp"

namespace followspot {

AppearanceSampler::AppearanceSampler(const SamplerOptions& options) : interval_(options.interval) {
  const Model model = Catalogue(options.model_dir).find(Role::reid, options.model);
  name_ = model.manifest.name;
  embedder_ = Embedder::load(model, Device::parse(options.device));
}

void AppearanceSampler::sample(const View& view, Frame& frame) {
  frame.embedding_model = name_;
  if (frame.state == FrameState::skipped) return;
  const double now = timeline_.advance(frame.stamp.time);
  std::vector<Person*> chosen;
  for (Person& person : frame.people) {
    person.embedding = nullptr;  // another model's would not compare
    chosen.push_back(&person);
  }
  if (!frame.exhaustive) chosen = scheduler_.choose(frame.people, now, to_seconds(interval_));
  embedder_->embed(view, chosen);
}

}  // namespace followspot
