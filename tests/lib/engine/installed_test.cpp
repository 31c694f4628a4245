// Installs the project in a scratch folder, and uses the library as an application would.
#include "testing/harness.hpp"

namespace followspot {
namespace {

using testing::ContainsRegex;

TEST(InstalledLibrary, BuildsTheExampleWithPkgConfigAloneAndTracksPeople) {
  const ScratchFolder folder;
  const std::string script = R"script(
    set -euo pipefail
    cd "$1"
    meson install -C "$FOLLOWSPOT_BUILD_DIR" --no-rebuild --quiet --destdir "$PWD/root"
    pc=$(find "$PWD/root" -name libfollowspot.pc)
    prefix=$(pkg-config --define-prefix --variable=prefix "$pc")
    read -ra flags < <(pkg-config --define-prefix --cflags --libs "$pc")
    read -ra compiler <<<"$FOLLOWSPOT_COMPILER"
    "${compiler[@]}" -std=c++20 "$FOLLOWSPOT_SOURCE_DIR/examples/tracks.cpp" "${flags[@]}" -o tracks
    if ldd tracks | grep libgstreamer >&2; then exit 1; fi
    ffmpeg -v error -ss 2 -i "$("$FOLLOWSPOT_SOURCE_DIR/pipelines/sample-clip")" -frames:v 4 -vf scale=640:360 \
      -f rawvideo -pix_fmt rgb24 - | FOLLOWSPOT_BUILTIN_DIR=$prefix/share/followspot/models ./tracks 640 360 30
  )script";
  const Outcome outcome = execute({"bash", "-c", script, "bash", folder.path()});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ContainsRegex("frame 0: person 1 has the nose at [1-9]"));
  EXPECT_THAT(outcome.out, ContainsRegex("frame 3: person 2 has the nose at [1-9]"));
}

}  // namespace
}  // namespace followspot
