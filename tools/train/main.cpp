// `followspot train` hands over to this program, so that the other commands start without loading libtorch.
#include "core/draft.hpp"
#include "core/error.hpp"
#include "core/file_identity.hpp"
#include "program.hpp"
#include "train/options.hpp"

namespace followspot {

void add_schedule_options(CLI::App& command, Schedule& schedule) {
  command.option_defaults()->always_capture_default();
  command.add_option("-o,--output", schedule.output,
                     "The weights to write (.safetensors); a checkpoint is kept beside them");
  command.add_option("--start", schedule.start, "Weights to go on from, whose configuration then holds")
      ->check(CLI::ExistingFile);
  command.add_option("--steps", schedule.steps, "With 0, only evaluates --start")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--learning-rate", schedule.learning_rate)->check(CLI::PositiveNumber);
  command.add_option("--weight-decay", schedule.weight_decay)->check(CLI::NonNegativeNumber);
  command.add_option("--seed", schedule.seed);
  command.add_option("--bits", schedule.bits, "Of each stored weight")->check(CLI::IsMember({8, 16, 32}));
  command.add_option("--device", schedule.device, "auto, cpu, cuda or cuda:N");
  // So that what is added to a recipe's command overrides it.
  for (CLI::Option* option : command.get_options()) option->take_last();
}

void check(const Schedule& schedule, const std::filesystem::path& backbone) {
  if (schedule.steps == 0) {
    if (schedule.start.empty()) throw Error("--steps 0 needs weights to --start from");
    return;
  }
  if (schedule.output.empty()) throw Error("--output must name the weights to write");
  protect_inputs({schedule.start, backbone}, {schedule.output});
  const Draft trial(schedule.output);  // a name that cannot be written is found out before the work
}

}  // namespace followspot

int main(int argc, char** argv) {
  using namespace followspot;
  return run_program("followspot train", "Trains the re-identification network or a tracker.", argc, argv,
                     {add_train_reid_command, add_train_tracker_command, add_train_skeleton_command});
}
