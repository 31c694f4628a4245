#include "io/track_file.hpp"

#include <sys/resource.h>

#include <csignal>

#include "core/error.hpp"
#include "io/recorder.hpp"
#include "io/value_text.hpp"
#include "testing/harness.hpp"
#include "testing/synthetic.hpp"

namespace followspot {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
namespace fs = std::filesystem;

std::vector<Frame> tracked_scene(unsigned seed = 1, double seconds = 0.5) {
  std::vector<Frame> frames = synthetic_scene({.seconds = seconds, .seed = seed});
  for (Frame& frame : frames) frame.stream = "cam1", frame.run = "r1";
  return frames;
}

void write_all(const fs::path& path, const std::vector<Frame>& frames) {
  TrackWriter writer(path);
  for (const Frame& frame : frames) writer.write(frame);
  writer.finish();
}

std::vector<std::string> names_in(const ScratchFolder& folder) {
  std::vector<std::string> names;
  for (const fs::path& path : fs::recursive_directory_iterator(folder.path())) {
    if (is_regular_file(path)) names.push_back(path.lexically_relative(folder.path()));
  }
  std::ranges::sort(names);
  return names;
}

class EachFormat : public testing::TestWithParam<std::string> {
 protected:
  ScratchFolder folder_;
  const std::string path_ = folder_ / ("tracks." + GetParam());
};

INSTANTIATE_TEST_SUITE_P(, EachFormat, testing::Values("txt", "json", "csv", "jsonl"),
                         [](const auto& info) { return info.param; });

TEST_P(EachFormat, GivesBackWhatWasWritten) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    std::vector<Frame> frames = tracked_scene(seed);
    frames[seed].people.clear();
    frames[0].people[0].predicted = true;
    frames[0].people[1].pose.reset();
    fs::remove(path_);
    write_all(path_, frames);
    const std::vector<Frame> read = read_tracks(path_);
    ASSERT_EQ(read.size(), frames.size());
    for (size_t n = 0; n < read.size(); ++n) {
      EXPECT_EQ(read[n].stamp.number, n);
      EXPECT_NEAR(to_seconds(read[n].stamp.time), to_seconds(frames[n].stamp.time), 1e-6);
      EXPECT_FALSE(read[n].run.empty());
      EXPECT_EQ(read[n].width, GetParam() == "txt" ? 0 : 1280);
      ASSERT_EQ(read[n].people.size(), frames[n].people.size());
      for (size_t i = 0; i < read[n].people.size(); ++i) {
        const Person &a = read[n].people[i], &b = frames[n].people[i];
        EXPECT_EQ(a.id, b.id);
        EXPECT_GT(iou(a.box, b.box), 0.999);
        EXPECT_NEAR(a.score, b.score, 1e-4);
        if (GetParam() == "txt") continue;
        EXPECT_EQ(a.predicted, b.predicted);
        ASSERT_EQ(a.pose.has_value(), b.pose.has_value());
        for (int j = 0; a.pose && j < coco_joint_count; ++j) {
          EXPECT_LT(length((*a.pose)[j].point() - (*b.pose)[j].point()), 0.01);
        }
      }
    }
  }
}

TEST_P(EachFormat, ANameHoldsFromTheStartUntilTheNext) {
  std::vector<Frame> frames = tracked_scene(1, 0.2);
  frames[2].people[0].name = "Ann";
  frames[4].people[0].name = "Bo";
  write_all(path_, frames);
  TrackReader reader(path_);
  for (int round = 0; round < 2; ++round, reader.rewind()) {
    std::string names;
    while (const std::optional<Frame> frame = reader.next())
      names += frame->people[0].name + frame->people[1].name;
    EXPECT_EQ(names, GetParam() == "txt" ? "" : "AnnAnnAnnAnnBoBo");
  }
}

TEST(TrackReader, ANameKeepsToItsStreamAndRun) {
  const std::vector<Frame> frames =
      read_tracks(ScratchFolder().write("a.csv",
                                        "stream,run,frame,id,name,x,y,width,height\n"
                                        "a,r,1,1,Ann,0,0,5,5\n"
                                        "a,r,0,1,,0,0,5,5\n"
                                        "b,r,1,1,,0,0,5,5\n"
                                        "a,s,2,1,,0,0,5,5\n"),
                  {.several_streams = true});
  std::vector<std::string> names;
  names.reserve(frames.size());
  for (const Frame& frame : frames) names.push_back(frame.people.at(0).name);
  EXPECT_THAT(names, ElementsAre("Ann", "Ann", "", ""));
}

TEST_P(EachFormat, ReadsAfterEveryFrame) {
  TrackWriter writer(path_, WriteMode::growing);
  EXPECT_TRUE(read_tracks(path_).empty());
  for (const Frame& frame : tracked_scene()) {
    writer.write(frame);
    EXPECT_EQ(read_tracks(path_).size(), frame.stamp.number + 1);
  }
}

TEST_P(EachFormat, AFullDiskIsAnErrorAndLeavesWholeFrames) {
  TrackWriter writer(path_, WriteMode::growing);
  const std::vector<Frame> frames = tracked_scene(1, 10);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{20'000, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  size_t written = 0;
  std::string message;
  try {
    for (; written < frames.size(); ++written) writer.write(frames[written]);
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_THAT(message, HasSubstr("cannot write " + path_));
  const std::vector<Frame> read = read_tracks(path_);
  ASSERT_EQ(read.size(), written);
  EXPECT_EQ(read.back().people.size(), 3);
}

TEST_P(EachFormat, DamageGivesValidFramesOrOneLineThatNamesTheFile) {
  write_all(path_, tracked_scene(1, 0.1));
  const std::string good = read_file(path_);
  const std::vector<std::string> splinters{",",     "\n",  "\"", "-",    "e99",
                                           "1e999", "nan", "[",  "}",    "null",
                                           ";",     ".",   "\r", "\xff", "99999999999999999999",
                                           "[]",    "{}",  " "};
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    std::string text = good;
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = random() % (text.size() + 1);
      if (random() % 10 == 0) {
        text.resize(at);
      } else {
        text.replace(at, random() % 6, splinters[random() % splinters.size()]);
      }
    }
    fs::remove(folder_ / ("bad." + GetParam()));  // rewriting a file can wait for the disk
    try {
      for (const Frame& frame : read_tracks(folder_.write("bad." + GetParam(), text))) {
        EXPECT_NO_THROW(validate(frame)) << text;
      }
    } catch (const Error& error) {
      ++refused;
      EXPECT_THAT(error.what(), testing::AllOf(HasSubstr("bad."), testing::Not(HasSubstr("\n"))));
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(TrackWriter, MotHoldsTracksOrDetections) {
  const ScratchFolder folder;
  Frame frame{
      .people = {{{.box = {1.5, -2, 30, 40.126F}, .score = 0.9F}}, {{.box = {5, 6, 7, 8}, .score = 1}}}};
  write_all(folder / "det.txt", {frame});
  EXPECT_EQ(read_file(folder / "det.txt"), "1,-1,1.5,-2,30,40.13,0.9,1,1,-1\n1,-1,5,6,7,8,1,1,1,-1\n");
  EXPECT_EQ(read_tracks(folder / "det.txt")[0].run, "");

  frame.run = "r";
  frame.people[1].id = 4;
  frame.people[1].predicted = true;
  Frame other = frame;
  other.stream = "second";
  write_all(folder / "tracks.TXT", {frame, other});
  EXPECT_EQ(read_file(folder / "tracks.TXT"), "1,4,5,6,7,8,1,1,1,-1\n1,1000004,5,6,7,8,1,1,1,-1\n");
}

TEST(TrackWriter, JsonLinesKeepEveryField) {
  const ScratchFolder folder;
  Frame frame{.stream = "c\"1",
              .stamp = {0, 40ms, std::chrono::sys_days(2027y / 1 / 2) + 250ms, "10:00:00:01"},
              .state = FrameState::carried,
              .cut = true,
              .now_from_before = Affine::translation({0.5, 2}),
              .run = "r",
              .people = {{{.box = {1, 2, 3, 4}, .score = 0.5}, {.picked = true, .name = "Zoë"}}}};
  frame.set_size(64, 48);
  frame.viewport = {0, 0, 32, 48};
  write_all(folder / "a.jsonl", {frame});
  EXPECT_EQ(
      read_file(folder / "a.jsonl"),
      R"({"version":1,"stream":"c\"1","frame":0,"pts":40000000,"utc":"2027-01-02T00:00:00.250000Z",)"
      R"("timecode":"10:00:00:01","width":64,"height":48,"analysed":true,"cut":true,"run":"r","carried":true,)"
      R"("camera_motion":[1,0,0.5,0,1,2],"viewport":[0,0,32,48],"people":[{"id":null,"name":"Zoë",)"
      R"("picked":true,"predicted":false,"score":0.5,"box":[1,2,3,4],"keypoints":[]}]})"
      "\n");
  write_all(folder / "b.jsonl", read_tracks(folder / "a.jsonl"));
  EXPECT_EQ(read_file(folder / "b.jsonl"), read_file(folder / "a.jsonl"));
}

TEST(TrackWriter, NamesStayTextInASpreadsheetAndComeBack) {
  const ScratchFolder folder;
  std::vector<std::string> names{"=1+2", "+A",  "-B",       "@C",   " =D",
                                 "\t=E", "'=F", "'t Hooft", "a;=b", "李, \"Li\"\nWei"};
  std::mt19937 random(3);
  for (int i = 0; i < 300; ++i) {
    std::string& name = names.emplace_back();
    for (unsigned size = 1 + random() % 6; size > 0; --size) name += "a'=\",;| \t\n#"[random() % 11];
  }
  Frame frame{.stream = "# 1"};
  for (const std::string& name : names) frame.people.push_back({{}, {.name = name}});
  write_all(folder / "a.csv", {frame});
  const std::string text = read_file(folder / "a.csv");
  EXPECT_TRUE(
      text.starts_with("stream,frame,time,timecode,id,name,predicted,x,y,width,height,score,nose_x,"));
  for (const char* cell : {",'=1+2,", ",'+A,", ",'-B,", ",'@C,", ",' =D,", ",\"a;=b\","}) {
    EXPECT_THAT(text, HasSubstr(cell));
  }
  const Frame read = read_tracks(folder / "a.csv").at(0);
  ASSERT_EQ(read.people.size(), names.size());
  for (size_t i = 0; i < names.size(); ++i) EXPECT_EQ(read.people[i].name, names[i]);
}

TEST(TrackWriter, NumbersRoundToTheNearest) {
  std::mt19937 random(5);
  for (int i = 0; i < 5000; ++i) {
    const double value = std::uniform_real_distribution(-1.0, 1.0)(random) * std::pow(10, i % 9 - 3);
    std::string text;
    append_number(text, value, 2);
    EXPECT_NEAR(std::stod(text), value, 0.00501) << text;
  }
}

TEST(TrackWriter, AnEarlierFileLastsUntilTheEnd) {
  const ScratchFolder folder;
  const std::string path = folder.write("a.txt", "earlier");
  const Frame frame = tracked_scene()[0];
  TrackWriter(path).write(frame);
  EXPECT_THAT(names_in(folder), ElementsAre("a.txt"));
  TrackWriter(path, WriteMode::growing).write(frame);
  EXPECT_THAT(names_in(folder), ElementsAre("a.partial.txt", "a.txt"));
  EXPECT_EQ(read_file(path), "earlier");

  fs::create_symlink(path, folder / "link.txt");
  write_all(folder / "link.txt", {frame});
  EXPECT_EQ(read_file(path), read_file(folder / "a.partial.txt"));
}

TEST(TrackWriter, NamesWhatItCannotWrite) {
  const ScratchFolder folder;
  EXPECT_ERROR(TrackWriter(folder / "a.doc"), "must end in .txt, .json, .csv, .jsonl or .xml");
  EXPECT_ERROR(TrackWriter(folder / "none/a.txt"), "none/a.txt: there is no folder");
}

TEST(TrackWriter, TheLongestNameCanBeWrittenAndReplaced) {
  const ScratchFolder folder;
  std::string name = "a";
  while (name.size() < 251) name += "é";
  name += ".txt";
  for (int i = 0; i < 2; ++i) write_all(folder / name, tracked_scene());
  EXPECT_THAT(names_in(folder), ElementsAre(name));
  const std::string beside = TrackWriter(folder / name, WriteMode::beside).path();
  EXPECT_TRUE(beside.ends_with("é_2.txt")) << beside;
  EXPECT_ERROR(TrackWriter(folder / ("a" + name)), "File name too long");
}

TEST(Recorder, ASecondOneOnTheSameNameIsRefused) {
  for (const bool earlier : {false, true}) {
    const ScratchFolder folder;
    if (earlier) folder.write("a.txt", "earlier");
    Recorder first(folder / "a.txt");
    EXPECT_NO_THROW(first.write({}));  // still empty
    EXPECT_ERROR(Recorder(folder / "a.txt").write({}), "another element or program is writing it");
    first.write(tracked_scene()[1]);
    first.finish();
    EXPECT_ERROR(Recorder(folder / "a.txt").write({}), "another element or program is writing it");
    EXPECT_EQ(read_tracks(folder / "a.txt").at(1).people.size(), 3);
  }
}

TEST(Recorder, LiveFramesRotateAndOverwriteNothing) {
  setenv("TZ", "UTC-2", 1);
  tzset();
  const ScratchFolder folder;
  const auto start = std::chrono::sys_days(2027y / 1 / 2) + 21h + 59min + 59s;
  for (int restarts = 0; restarts < 2; ++restarts) {
    Recorder recorder(folder / "%F/cam-%H.jsonl");
    for (int64_t number = 0; const auto after : {0ms, 900ms, 1010ms, 990ms, 1100ms}) {
      recorder.write({.stamp = {.number = number++, .utc = start + after}});
    }
  }
  EXPECT_THAT(names_in(folder), ElementsAre("2027-01-02/cam-23.jsonl", "2027-01-02/cam-23_2.jsonl",
                                            "2027-01-03/cam-00.jsonl", "2027-01-03/cam-00_2.jsonl"));
  EXPECT_EQ(std::ranges::count(read_file(folder / "2027-01-02/cam-23.jsonl"), '\n'), 2);
  EXPECT_EQ(std::ranges::count(read_file(folder / "2027-01-03/cam-00.jsonl"), '\n'), 3);
}

TEST(Recorder, AFilesNameIsTakenAsItIs) {
  const ScratchFolder folder;
  Recorder recorder(folder / "100%d.jsonl");
  recorder.write({});
  recorder.finish();
  recorder.write({});
  EXPECT_THAT(names_in(folder), ElementsAre("100%d.jsonl", "100%d_2.jsonl"));
}

}  // namespace
}  // namespace followspot
