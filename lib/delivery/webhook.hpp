#pragma once

#include <memory>

#include "delivery/endpoint.hpp"
#include "delivery/receiver.hpp"

namespace followspot {

// Posts each event as JSON. The endpoint's secret is a bearer token, and only a status of 2xx confirms.
std::unique_ptr<Receiver> webhook_receiver(Endpoint endpoint);

}  // namespace followspot
