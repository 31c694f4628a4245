#pragma once

#include "analysis/event_summary.hpp"

namespace followspot {

// The whole of the page that `followspot report` writes.
std::string report_page(const std::vector<StreamHistory>& histories);

}  // namespace followspot
