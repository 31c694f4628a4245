#pragma once

#include "core/device.hpp"
#include "elements/tracking/track_filter.hpp"
#include "inference/catalogue.hpp"

namespace followspot {

struct NetworkTrackerSettings : TrackerOptions {
  std::string weights;
  std::string device = "auto";
};

// A tracking element whose associator loads weights. `Settings` names the file `builtin_weights`.
template <std::derived_from<NetworkTrackerSettings> Settings, std::derived_from<Associator> Kind>
class NetworkTracker : public TrackFilter {
 public:
  explicit NetworkTracker(Element& element) : NetworkTracker(element, element.settings<Settings>()) {}

 private:
  NetworkTracker(Element& element, const Settings& settings)
      : TrackFilter(element, std::make_unique<Kind>(weights_of(settings), Device::parse(settings.device)),
                    settings) {}

  static std::filesystem::path weights_of(const Settings& settings) {
    return settings.weights.empty() ? builtin_folder() / Settings::builtin_weights
                                    : std::filesystem::path(settings.weights);
  }

  TrackerOptions retune(Associator& associator) override {
    auto settings = element().template settings<Settings>();
    static_cast<Kind&>(associator).retune(settings);
    return settings;
  }
};

}  // namespace followspot
