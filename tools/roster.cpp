// followspot roster cast.json --remove Ann
#include "identity/roster.hpp"

#include <iostream>
#include <ranges>

#include "commands.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

struct Request {
  std::filesystem::path roster;
  std::vector<std::string> removed;
};

void edit(const Request& request) {
  if (!exists(request.roster)) throw Error("{} does not exist", request.roster.string());
  if (!request.removed.empty()) {
    update_roster(request.roster, [&](Roster& roster) {
      for (const std::string& name : request.removed) {
        if (roster.erase(name) == 0)
          throw Error("nobody in {} is called {}", request.roster.string(), excerpt(name));
      }
    });
  }
  for (const auto& [name, portraits] : read_roster(request.roster))
    std::cout << name << '\t' << joined(std::views::keys(portraits)) << '\n';
}

}  // namespace

void add_roster_command(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand(
      "roster", "List the people in a roster and the models that know them, or remove some");
  command.add_option("FILE", request->roster, "A file that `run --roster` has written")->required();
  command.add_option("--remove", request->removed, "Forget this person; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.callback([request] { edit(*request); });
}

}  // namespace followspot
