#pragma once

#include <string>

// What the commands tell the user.
namespace followspot {

// Writes one whole line to standard error, also from several threads and over a progress bar.
void report(const std::string& label, const std::string& text);

}  // namespace followspot
