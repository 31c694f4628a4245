#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace followspot {

// The same for every name of one file, also through links, and also before it exists.
std::string file_identity(const std::filesystem::path& name);

// Throws if an output is one of the inputs, under any name. Empty names are passed over.
void protect_inputs(const std::vector<std::filesystem::path>& inputs,
                    const std::vector<std::filesystem::path>& outputs);

}  // namespace followspot
