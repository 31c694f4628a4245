#pragma once

#include "web/cameras.hpp"
#include "web/service.hpp"

namespace followspot {

// The calls of the watching page, and /healthz and /metrics.
void add_watching_calls(Service& service, const Cameras& cameras);

}  // namespace followspot
