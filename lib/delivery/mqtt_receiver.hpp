#pragma once

#include <memory>

#include "delivery/endpoint.hpp"
#include "delivery/receiver.hpp"

namespace followspot {

// Publishes each event on its stream's topic. The endpoint's secret is its user's password.
std::unique_ptr<Receiver> mqtt_receiver(Endpoint broker);

}  // namespace followspot
