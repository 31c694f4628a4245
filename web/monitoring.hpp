#pragma once

#include "web/cameras.hpp"
#include "web/service.hpp"

// The answers to /healthz and /metrics.
namespace followspot {

// A camera that is away is no fault of this process, and a restart would not bring it back. A live frame that
// the next element has not taken for a minute is one.
Response health_of(const Cameras::Status& status, CameraStatus::Clock::time_point now);

// In Prometheus's text format.
Response metrics_of(const Cameras::Status& status, CameraStatus::Clock::time_point now);

}  // namespace followspot
