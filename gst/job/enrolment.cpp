#include "job/enrolment.hpp"

#include "core/text.hpp"
#include "identity/roster.hpp"
#include "job/transcode.hpp"

namespace followspot {

void transcode_and_enrol(const Job& job, const RunOptions& options, Observer& observer) {
  read_roster(options.roster);  // a bad one is refused before the work
  Roster seen;
  RunOptions watching = options;
  watching.receiver = [&](const Frame& frame, const View& view) {
    for (const Person& person : frame.people) {
      if (!person.name.empty()) seen[person.name][frame.embedding_model].merge(Portrait::of(person, frame));
    }
    if (options.receiver) options.receiver(frame, view);
  };
  transcode(job, watching, observer);

  std::vector<std::string> enrolled, unclear;
  update_roster(options.roster, [&](Roster& roster) {
    for (const auto& [name, portraits] : seen) {
      const auto& [model, portrait] = *portraits.begin();
      (portrait.empty() ? unclear : enrolled).push_back(name);
      if (!portrait.empty()) roster[name][model].merge(portrait);
    }
  });
  if (seen.empty()) observer.notice(job.label, job.from_tracks + " names nobody for the roster");
  if (!enrolled.empty()) observer.notice(job.label, "now in the roster: " + joined(enrolled));
  if (!unclear.empty())
    observer.notice(job.label, "never seen clearly enough for the roster: " + joined(unclear));
}

}  // namespace followspot
