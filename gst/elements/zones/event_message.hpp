#pragma once

#include "core/event.hpp"
#include "support/owned.hpp"

namespace followspot {

// The followspot-event bus message: the fields that the event has, and `json`, which is all of it.
Owned<GstStructure> event_message(const Event& event);

}  // namespace followspot
