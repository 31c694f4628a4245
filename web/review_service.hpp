#pragma once

#include "review/review.hpp"
#include "web/service.hpp"

namespace followspot {

// The review's page and its calls. While a server runs them, nothing else may use `review`.
Service review_service(Review& review);

}  // namespace followspot
