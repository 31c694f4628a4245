#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "core/event.hpp"

// Events in files. The extension chooses the format: .jsonl or .csv.
namespace followspot {

inline constexpr int event_file_version = 1;

// Throws unless the extension names a format.
void require_event_file(const std::filesystem::path& path);

// One object, without a line end.
std::string event_json(const Event& event);
// With their line ends.
std::string event_csv_header();
std::string event_csv_row(const Event& event);

// Calls `visit` with each event in turn. Those of a type that a later release has added are passed over.
void read_events(const std::filesystem::path& path, const std::function<void(Event)>& visit);

}  // namespace followspot
