#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <span>

#include "commands.hpp"
#include "core/error.hpp"
#include "program.hpp"
#include "support/address.hpp"

namespace followspot {
namespace {

// Training is a program of its own, beside this one, so that the other commands start without libtorch.
void add_train_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("train", "Train the re-identification network or a tracker");
  command.prefix_command()->set_help_flag();
  command.callback([&command] {
    std::string program =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("followspot-train");
    std::vector<std::string> words = command.remaining();
    std::vector<char*> arguments{program.data()};
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execv(program.c_str(), arguments.data());
    throw Error("{} cannot be started: {}", program, std::strerror(errno));
  });
}

// Errors quote arguments, and a camera's address may have been given in the place of anything.
std::string without_passwords(std::string message, std::span<char*> arguments) {
  for (std::string argument : arguments) {
    if (argument.starts_with("--")) argument.erase(0, argument.find('=') + 1);
    const std::string shown = looks_like_address(argument) ? without_secrets(argument) : argument;
    for (size_t at = 0; shown != argument && (at = message.find(argument, at)) != std::string::npos;
         at += shown.size())
      message.replace(at, argument.size(), shown);
  }
  return message;
}

}  // namespace
}  // namespace followspot

int main(int argc, char** argv) {
  using namespace followspot;
  return run_program(
      "followspot", "Finds the people in a video, estimates their poses and keeps one identity on each.",
      argc, argv,
      {add_run_command, add_track_command, add_eval_command, add_train_command, add_models_command},
      [&](std::string message) { return without_passwords(std::move(message), std::span(argv, argc)); });
}
