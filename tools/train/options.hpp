#pragma once

#include <CLI/CLI.hpp>

#include "training/schedule.hpp"

namespace followspot {

// The options that every training has.
void add_schedule_options(CLI::App& command, Schedule& schedule);

// Throws if there would be no weights at the end, or if they would replace `start` or the `backbone`.
void check(const Schedule& schedule, const std::filesystem::path& backbone = {});

void add_train_reid_command(CLI::App& train);
void add_train_skeleton_command(CLI::App& train);
void add_train_tracker_command(CLI::App& train);

}  // namespace followspot
