#pragma once

#include <CLI/CLI.hpp>

#include "learning/schedule.hpp"

namespace followspot {

// The options that every training has.
void add_schedule_options(CLI::App& command, Schedule& schedule);

void add_train_reid_command(CLI::App& train);
void add_train_skeleton_command(CLI::App& train);
void add_train_tracker_command(CLI::App& train);

}  // namespace followspot
