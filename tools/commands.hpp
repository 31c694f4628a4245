#pragma once

#include <CLI/CLI.hpp>

// Each function adds a subcommand whose callback does the work. A failure is an exception, whose text is
// shown.
namespace followspot {

void add_convert_command(CLI::App& app);
void add_eval_command(CLI::App& app);
void add_models_command(CLI::App& app);
void add_report_command(CLI::App& app);
void add_review_command(CLI::App& app);
void add_roster_command(CLI::App& app);
void add_run_command(CLI::App& app);

}  // namespace followspot
