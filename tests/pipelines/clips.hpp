#pragma once

#include "testing/harness.hpp"

namespace followspot {

using Words = std::vector<std::string>;

// Splits as a shell would.
Words words(const std::string& line);

// A test in a scratch folder, which is the current one. FFmpeg makes its videos and judges the results.
class ClipTest : public testing::Test {
 protected:
  ClipTest();
  ~ClipTest() override;

  static void ffmpeg(const std::string& arguments);
  // Two seconds of 160x120 at 25 frames a second, with a tone.
  static void make_clip(const std::string& name, const std::string& options = "");

  // The entries of each stream that `streams` selects, as in "h264,160 h264,320".
  static std::string facts(const std::string& file, const std::string& entries,
                           const std::string& streams = "v");
  static std::vector<double> frame_times(const std::string& file);
  // The first frame's brightness, row by row, as it is stored.
  static std::string first_picture(const std::string& file);
  // The samples of the first sound track, as FFmpeg decodes them.
  static std::string sound_of(const std::string& file);
  // When the file's first black stretch ends, less when its first silence does.
  static double flash_after_beep(const std::string& file);
  static Words files();

  // `followspot run`, with one person from a file in place of the networks.
  static Outcome draw(const std::string& arguments);

  // The same, after a shell's `ulimit` with these options.
  static Outcome draw_within(const std::string& limit, const std::string& arguments);

  ScratchFolder folder;

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

// The path of a script in pipelines/.
std::string script(const std::string& name);

// A test with the demo's clip of real people. It is skipped if that cannot be fetched.
struct SampleClip : ClipTest {
  void SetUp() override;

  std::string path;
};

inline void PrintTo(const Outcome& outcome, std::ostream* stream) {
  *stream << "status " << outcome.status << ": " << outcome.err;
}

// A failure with one line of explanation.
MATCHER_P(FailsWith, text, "") {
  return arg.status == 1 && std::ranges::count(arg.err, '\n') == 1 && arg.err.find(text) != std::string::npos;
}

MATCHER(Succeeds, "") { return arg.status == 0; }

}  // namespace followspot
