#include "followspot/embedder.hpp"

#include "perception/embedder.hpp"
#include "perception/embedding_scheduler.hpp"

namespace followspot {

struct [[gnu::visibility("hidden")]] AppearanceEmbedder::State {
  std::string name;
  std::unique_ptr<Embedder> network;
  double interval;  // in seconds
  Timeline timeline;
  EmbeddingScheduler scheduler;
};

AppearanceEmbedder::AppearanceEmbedder(const EmbedderOptions& options) {
  require_within("interval, in seconds,", to_seconds(options.interval), 0, 60);
  const Model model = Catalogue(options.model_dir).find(Role::reid, options.model);
  state_ = std::make_unique<State>(model.manifest.name, Embedder::load(model, Device::parse(options.device)),
                                   to_seconds(options.interval));
}

AppearanceEmbedder::AppearanceEmbedder(AppearanceEmbedder&&) noexcept = default;
AppearanceEmbedder& AppearanceEmbedder::operator=(AppearanceEmbedder&&) noexcept = default;
AppearanceEmbedder::~AppearanceEmbedder() = default;

const std::string& AppearanceEmbedder::model_name() const { return state_->name; }

void AppearanceEmbedder::embed(const View& view, Frame& frame) {
  auto& [name, network, interval, timeline, scheduler] = *state_;
  validate(frame);
  frame.embedding_model = name;
  if (frame.state == FrameState::skipped) return;
  const double now = timeline.advance(frame.stamp.time);
  std::vector<Person*> chosen;
  for (Person& person : frame.people) {
    person.embedding = nullptr;  // another model's would not compare
    chosen.push_back(&person);
  }
  if (!frame.exhaustive) chosen = scheduler.choose(frame.people, now, interval);
  network->embed(view, chosen);
}

}  // namespace followspot
