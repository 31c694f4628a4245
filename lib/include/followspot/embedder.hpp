#pragma once

#include "followspot/frame.hpp"
#include "followspot/picture.hpp"

namespace [[gnu::visibility("default")]] followspot {

struct EmbedderOptions {
  std::string model;            // a catalogue name, a manifest's path, or empty for the best on this machine
  std::string model_dir;        // is searched for models first
  std::string device = "auto";  // or cpu, cuda or cuda:N
  // Between embeddings of someone whom nobody overlaps. With 0, everyone is embedded in every frame.
  Time interval = from_seconds(0.5);
};

// Adds embeddings of people's appearance to the frames of one stream, by which a Tracker knows them again.
// Failures are std::runtime_errors that name their cause.
class AppearanceEmbedder {
 public:
  explicit AppearanceEmbedder(const EmbedderOptions& options = {});
  AppearanceEmbedder(AppearanceEmbedder&&) noexcept;
  AppearanceEmbedder& operator=(AppearanceEmbedder&&) noexcept;
  ~AppearanceEmbedder();

  const std::string& model_name() const;

  // Embeds those of the frame's people who are due, and leaves the others without an embedding.
  void embed(const View& view, Frame& frame);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace followspot
