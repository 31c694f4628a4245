#pragma once

#include <filesystem>

#include "web/desk/choices.hpp"

// A desk's choices in JSON.
namespace followspot {

inline constexpr int desk_file_version = 1;

// Throws, naming the file, if it is not one of these.
Choices read_choices(const std::filesystem::path& path);
// Replaces the file in one step.
void write_choices(const std::filesystem::path& path, const Choices& choices);

}  // namespace followspot
