#include <iostream>

#include "commands.hpp"

int main(int argc, char** argv) try {
  using namespace followspot;
  CLI::App app("Finds the people in a video, estimates their poses and keeps one identity on each.",
               "followspot");
  app.set_version_flag("--version", FOLLOWSPOT_VERSION);
  app.require_subcommand(1);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return std::string("followspot: ") + error.what() + " (see --help)\n";
  });
  add_run_command(app);
  add_eval_command(app);
  add_models_command(app);
  CLI11_PARSE(app, argc, argv);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "followspot: " << error.what() << '\n';
  return 1;
}
