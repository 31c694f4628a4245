#include <set>

#include "commands.hpp"
#include "core/error.hpp"
#include "core/file_identity.hpp"
#include "core/text.hpp"
#include "io/event_file.hpp"
#include "io/output_file.hpp"
#include "report/report_page.hpp"

namespace followspot {
namespace {

struct ReportOptions {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
};

void report(const ReportOptions& options) {
  protect_inputs(options.inputs, {options.output});
  if (extension_of(options.output) != ".html" && extension_of(options.output) != ".htm")
    throw Error("{}: a report's name must end in .html", options.output.string());
  OutputFile page(options.output, WriteMode::whole);

  EventSummary summary;
  std::set<std::string> read;  // two patterns may match one file
  for (const std::filesystem::path& input : options.inputs) {
    if (!read.insert(file_identity(input)).second) continue;
    read_events(input, [&](const Event& event) { summary.add(event); });
    summary.end_file();
  }
  page.append(report_page(summary.histories()));
  page.commit();
}

}  // namespace

void add_report_command(CLI::App& app) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App& command = *app.add_subcommand("report", "Make a page of counts and charts from event files");
  command.add_option("events", options->inputs, "Files of events: .jsonl or .csv")
      ->required()
      ->type_name("FILE");
  command.add_option("-o,--output", options->output, "The page to write, as report.html")
      ->required()
      ->type_name("FILE");
  command.callback([options] { report(*options); });
}

}  // namespace followspot
