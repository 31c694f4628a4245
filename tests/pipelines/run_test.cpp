// What `followspot run` does with its options and its outputs.

#include <csignal>

#include "io/track_file.hpp"
#include "pipelines/rig.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;
using namespace testing;

struct RunCommand : ClipTest {
  RunCommand() { make_clip("in.mp4"); }
};

TEST_F(RunCommand, KeepsFramesTimesSizeAndSoundInAnMp4ForBrowsers) {
  ASSERT_THAT(draw("in.mp4 -o out.mp4 --tracks out.jsonl"), Succeeds());
  EXPECT_THAT(files(), ElementsAre("in.mp4", "out.jsonl", "out.mp4"));
  EXPECT_EQ(facts("out.mp4", "codec_name,profile,width,height,pix_fmt"), "h264,High,160,120,yuv420p");
  EXPECT_EQ(frame_times("out.mp4"), frame_times("in.mp4"));
  EXPECT_EQ(facts("out.mp4", "codec_name,duration", "a"), facts("in.mp4", "codec_name,duration", "a"));
  EXPECT_LT(read_file("out.mp4").find("moov"), read_file("out.mp4").find("mdat"));
  EXPECT_THAT(read_tracks("out.jsonl"), SizeIs(50));
}

TEST_F(RunCommand, DrawsTracksFromAFile) {
  ffmpeg("-f lavfi -i color=black:160x120:d=0.2 black.mp4");
  ASSERT_THAT(draw("black.mp4 -o out.mp4 --set poseoverlay.draw-boxes=true --set poseoverlay.fade-in=0"),
              Succeeds());
  const std::string picture = first_picture("out.mp4");
  const auto is_drawn = [&](int row) {
    return std::ranges::any_of(picture.substr(row * 160, 160), [](uint8_t y) { return y > 40; });
  };
  EXPECT_TRUE(is_drawn(80));
  EXPECT_FALSE(is_drawn(2));
}

TEST_F(RunCommand, WithoutAVideoItDrawsEncodesAndHearsNothing) {
  EXPECT_THAT(draw("in.mp4 --tracks out.txt --print-pipeline").out,
              AllOf(HasSubstr("poseexport"),
                    Not(AnyOf(HasSubstr("poseoverlay"), HasSubstr("enc"), HasSubstr("audio")))));
  EXPECT_THAT(files(), ElementsAre("in.mp4"));
  ASSERT_THAT(draw("in.mp4 --tracks out.txt"), Succeeds());
  EXPECT_THAT(read_file("out.txt"), StartsWith("1,1,100"));
}

TEST_F(RunCommand, TheExtensionChoosesTheContainerAndEverySoundIsKept) {
  folder.write(".srt", "1\n00:00:00,500 --> 00:00:01,000\nHello\n");
  ffmpeg(
      "-i in.mp4 -f srt -i .srt -map 0:v -map 0:a -map 0:a -map 0:a -map 0:a -map 1 -c:v copy -c:a:0 aac "
      "-c:a:1 ac3 "
      "-c:a:2 flac -sample_fmt:a:2 s16 -c:a:3 pcm_s24le -metadata:s:a:2 language=fra many.mkv");
  for (const auto& [name, sounds] : {std::pair{"out.MP4", "aac aac aac aac"},
                                     {"out.mov", "aac ac3 pcm_s16le pcm_s24le"},
                                     {"out.mkv", "aac ac3 flac pcm_s24le"}}) {
    const Outcome outcome = draw(std::format("many.mkv -o {}", name));
    ASSERT_THAT(outcome, Succeeds());
    EXPECT_EQ(facts(name, "codec_name", "a"), sounds);
    EXPECT_EQ(facts(name, "index:stream_tags=language", "a:2").substr(0, 4), "3,fr") << name;
    EXPECT_THAT(outcome.err, HasSubstr("not kept: subtitles"));
  }
  EXPECT_THAT(read_file("out.mov").substr(0, 12), EndsWith("ftypqt  "));
  EXPECT_THAT(read_file("out.mkv").substr(0, 64), HasSubstr("matroska"));
  EXPECT_THAT(draw("in.mp4 -o out.gif"), FailsWith(".mp4, .mov or .mkv"));
}

TEST_F(RunCommand, ManySoundChannelsAreKeptWhereTheyFit) {
  for (const int channels : {3, 4, 6, 8, 16}) {
    ffmpeg(std::format("-i in.mp4 -t 0.4 -c:v copy -c:a pcm_s24le -ac {} wide.mov", channels));
    const Outcome outcome = draw("wide.mov -o out.mp4");
    ASSERT_THAT(outcome, Succeeds()) << channels;
    EXPECT_EQ(facts("out.mp4", "channels", "a"), std::to_string(channels > 6 ? 2 : channels));
    EXPECT_EQ(outcome.err.find("mixed to stereo") != std::string::npos, channels > 6);
  }
  ASSERT_THAT(draw("wide.mov -o out.mov"), Succeeds());
  EXPECT_EQ(facts("out.mov", "channels", "a"), "16");
}

TEST_F(RunCommand, NamesWhatElseItCannotKeep) {
  folder.write(".chapters", ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\ntitle=One\n");
  ffmpeg("-i in.mp4 -map 0:v -map 0:v -c copy -timecode 01:00:00:00 two.mov");
  ffmpeg("-i in.mp4 -i .chapters -c copy chapters.mkv");
  EXPECT_THAT(draw("two.mov -o out.mov").err,
              AllOf(HasSubstr("not kept: video track 2"), HasSubstr("not kept: the timecode")));
  EXPECT_THAT(draw("chapters.mkv -o out.mp4").err, HasSubstr("not kept: chapters"));
  EXPECT_THAT(draw("in.mp4 -o out.mp4").err, Not(HasSubstr("not kept")));
}

TEST_F(RunCommand, AnotherEncoderKeepsTheDepth) {
  make_clip("deep.mov", "-c:v prores -t 0.2");
  ASSERT_THAT(draw("deep.mov -o out.mov --encoder 'avenc_prores_ks profile=hq'"), Succeeds());
  EXPECT_EQ(facts("out.mov", "codec_name,profile,pix_fmt,nb_read_frames"), "prores,HQ,yuv422p10le,5");
  EXPECT_THAT(draw("in.mp4 -o bad.mp4 --encoder nosuchenc"), FailsWith("nosuchenc"));
  EXPECT_THAT(draw("in.mp4 -o bad.mp4 --encoder avenc_ffv1"), FailsWith("encoder"));
  EXPECT_THAT(files(), ElementsAre("deep.mov", "in.mp4", "out.mov"));
}

TEST_F(RunCommand, OddNamesWorkAlsoInThePrintedPipeline) {
  for (const std::string stem :
       {"a b ! fakesink", "it's \"q\" \\ $(x) %d", "видео 影片", "two\nlines", "-dash"}) {
    fs::copy_file("in.mp4", stem + ".mp4");
    Words command = words("followspot run --from-tracks .person.txt -o ./{stem}.mkv --tracks ./{stem}.csv");
    command.push_back("./" + stem + ".mp4");
    for (const bool printed : {false, true}) {
      if (printed) command.emplace_back("--print-pipeline");
      const Outcome outcome = execute(command);
      ASSERT_THAT(printed ? execute({"sh", "-c", outcome.out}) : outcome, Succeeds()) << outcome.out;
      EXPECT_EQ(facts(stem + ".mkv", "nb_read_frames"), "50") << outcome.out;
      EXPECT_TRUE(fs::remove(stem + ".mkv") && fs::remove(stem + ".csv"));
    }
  }
  fs::copy_file("in.mp4", "caf\xE9.mp4");
  EXPECT_THAT(draw("caf\xE9.mp4 -o {stem}.mkv"), Succeeds());
}

TEST_F(RunCommand, SettingsAreCheckedAndPrinted) {
  EXPECT_THAT(draw("in.mp4 -o out.mp4 --set x264enc.quantizer=30 --print-pipeline").out,
              ContainsRegex("quantizer=20[^!]* quantizer=30 !"));
  for (const auto& [setting, complaint] : {std::pair{"quantizer=3", "ELEMENT.PROPERTY=VALUE"},
                                           {"x265enc.tune=1", "no x265enc to set; it has "},
                                           {"x264enc.quality=1", "no property 'quality'; it has "},
                                           {"x264enc.quantizer=99", "from 0 to 50, not '99'"},
                                           {"x264enc.quantizer=low", "a whole number"},
                                           {"x264enc.pass=best", "one of cbr"},
                                           {"poseoverlay.draw-boxes=maybe", "true or false"},
                                           {"filesink.location=in.mp4", "cannot change location"}}) {
    EXPECT_THAT(draw(std::format("in.mp4 -o out.mp4 --set {}", setting)), FailsWith(complaint));
  }
  EXPECT_THAT(files(), ElementsAre("in.mp4"));
}

TEST_F(RunCommand, AnOutputThatIsAnInputIsRefused) {
  const std::string before = read_file("in.mp4");
  fs::create_symlink("in.mp4", "soft.mp4");
  fs::create_hard_link("in.mp4", "hard.mp4");
  for (const char* output :
       {"-o in.mp4", "-o ./{stem}.mp4", "-o soft.mp4", "-o hard.mp4", "--tracks .person.txt"})
    EXPECT_THAT(draw(std::format("in.mp4 {}", output)), FailsWith("would overwrite the input"));
  fs::copy_file("in.mp4", "out.partial.mp4");
  EXPECT_THAT(draw("out.partial.mp4 -o out.mp4"), Succeeds());
  EXPECT_EQ(read_file("in.mp4"), before);
  EXPECT_EQ(read_file("out.partial.mp4"), before);
}

TEST_F(RunCommand, AFailedRunLeavesEarlierOutputsAsTheyWere) {
  folder.write("out.mp4", "earlier");
  folder.write("out.txt", "earlier");
  EXPECT_THAT(draw("in.mp4 -o out.mp4 --tracks out.txt --encoder 'identity error-after=20 ! x264enc'"),
              FailsWith("Failed after"));
  EXPECT_THAT(draw("in.mp4 -o out.mp4 --tracks absent/out.txt"), FailsWith("no folder absent"));
  EXPECT_THAT(files(), ElementsAre("in.mp4", "out.mp4", "out.txt"));
  EXPECT_EQ(read_file("out.mp4") + read_file("out.txt"), "earlierearlier");
}

TEST_F(RunCommand, CtrlCKeepsWhatWasDoneUnderPartialNames) {
  folder.write("out.mp4", "earlier");
  const Background run(
      words("followspot run in.mp4 --from-tracks .person.txt -o out.mp4 --tracks out.jsonl "
            "--encoder 'identity sleep-time=200000 ! x264enc'"));
  ASSERT_TRUE(eventually([] { return !read_file("out.partial.jsonl").empty(); }));
  EXPECT_EQ(run.end(SIGINT), 130);
  EXPECT_THAT(run.output(), HasSubstr("interrupted; the partial result is in out.partial.mp4"));
  EXPECT_THAT(frame_times("out.partial.mp4"), SizeIs(AllOf(Lt(50), read_tracks("out.partial.jsonl").size())));
  EXPECT_EQ(read_file("out.mp4"), "earlier");
}

TEST_F(RunCommand, ManyInputsGoOnPastABadOneAndSkipFinishedOnes) {
  folder.write("bad.mp4", "no video");
  fs::copy_file("in.mp4", "last.mp4");
  const std::string batch = "in.mp4 bad.mp4 last.mp4 -o {stem}/drawn.mp4 --tracks {stem}.csv --skip-finished";
  const Outcome first = draw(batch);
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.err, AllOf(HasSubstr("bad.mp4: this is not a video"), HasSubstr("1 of 3 inputs failed")));
  EXPECT_EQ(facts("last/drawn.mp4", "nb_read_frames"), "50");

  fs::copy_file("in.mp4", "bad.mp4", fs::copy_options::overwrite_existing);
  folder.write("in.csv", "left alone");
  EXPECT_THAT(draw(batch), Succeeds());
  EXPECT_EQ(read_file("in.csv"), "left alone");
  EXPECT_EQ(facts("bad/drawn.mp4", "nb_read_frames"), "50");
}

TEST_F(RunCommand, CollidingNamesAreRefusedBeforeAnyWork) {
  fs::copy_file("in.mp4", "in.mov");
  EXPECT_THAT(draw("in.mp4 in.mov -o out.mp4"), FailsWith("would both be written to out.mp4"));
  EXPECT_THAT(draw("in.mp4 in.mov --tracks {stem}.txt"), FailsWith("would both be written to in.txt"));
  EXPECT_THAT(files(), ElementsAre("in.mov", "in.mp4"));
}

}  // namespace
}  // namespace followspot
