#include "testing/harness.hpp"

namespace followspot {
namespace {

using testing::HasSubstr;

class Convert : public testing::Test {
 protected:
  Outcome convert(std::vector<std::string> options) const {
    options.insert(options.begin(), {"followspot", "convert", tracks_});
    return execute(std::move(options));
  }

  ScratchFolder folder_;
  const std::string tracks_ = folder_.write("a.txt", "2,7,1,2,3,4\n");
};

TEST_F(Convert, WritesLinesToStandardOutputAndNothingElse) {
  const Outcome outcome = convert({"--tracks", "-"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 2);
  EXPECT_THAT(outcome.out, HasSubstr(R"("frame":1,"pts":null)"));
  EXPECT_THAT(convert({"--tracks", "-", "--rate", "25"}).out, HasSubstr(R"("frame":1,"pts":40000000)"));
  EXPECT_EQ(convert({"--tracks", "-", "--tracks-format", "MOT"}).out, "2,7,1,2,3,4,1,1,1,-1\n");
}

TEST_F(Convert, RefusesWhatWouldLoseOrMislead) {
  EXPECT_NE(convert({"--tracks", tracks_}).status, 0);
  EXPECT_EQ(read_file(tracks_), "2,7,1,2,3,4\n");
  EXPECT_THAT(convert({"--tracks", folder_ / "b.csv", "--tracks-format", "coco"}).err,
              HasSubstr("must end in .json"));
  EXPECT_THAT(convert({"--tracks", folder_ / "b.json", "--tracks-format", "openpose"}).err,
              HasSubstr("a folder's name"));
  EXPECT_THAT(convert({"--tracks", folder_ / "b.json", "--tracks-format", "yolo"}).err,
              HasSubstr("choose from mot, "));
}

}  // namespace
}  // namespace followspot
