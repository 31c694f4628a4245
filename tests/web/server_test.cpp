#include "testing/harness.hpp"
#include "web/access_control.hpp"
#include "web/backlog.hpp"
#include "web/monitoring.hpp"

namespace followspot {
namespace {

TEST(AccessControl, DemandsATokenWhereOtherMachinesCanReach) {
  for (const char* address : {"0.0.0.0", "::", "192.0.2.7"})
    EXPECT_ERROR(AccessControl({address}), "a token is needed");
  for (const char* address : {"127.0.0.1", "::1", "LocalHost"})
    EXPECT_TRUE(AccessControl({address}).accepts_token(""));
  for (const char* address : {"", "studio"})
    EXPECT_ERROR(AccessControl({address, "secret"}), "must be an IP address");
}

TEST(AccessControl, KnowsItsOwnHosts) {
  const AccessControl local({}),
      open({.address = "0.0.0.0", .token = "secret", .hosts = "Studio.example:80, b"});
  for (const char* host : {"127.0.0.1:8765", "LOCALHOST", "[::1]:9"})
    EXPECT_FALSE(local.objection(host, {})) << host;
  for (const char* host :
       {"", "[", "localhost.example", "127.0.0.1.example", "192.0.2.7", "localhost, a.example"}) {
    EXPECT_TRUE(local.objection(host, {})) << host;
  }
  for (const char* host : {"192.0.2.7:8765", "studio.example:8765", g_get_host_name()})
    EXPECT_FALSE(open.objection(host, {})) << host;
  EXPECT_TRUE(open.objection("other.example", {}));
}

TEST(AccessControl, KnowsItsOwnOrigins) {
  const AccessControl access_control({.origins = "http://Graphics.example/, file://"});
  for (const char* origin : {"http://localhost:8765", "http://graphics.example", "file://"})
    EXPECT_FALSE(access_control.objection("localhost:8765", origin)) << origin;
  for (const char* origin :
       {"", "null", "http://localhost:8766", "http://localhost:8765.example", "http://graphics.example:81"}) {
    EXPECT_TRUE(access_control.objection("localhost:8765", origin)) << origin;
  }
}

TEST(Backlog, LosesTheOldest) {
  Backlog backlog(5);
  for (const char* text : {"aa", "bb", "cc"})
    backlog.push({Feed::tracks, std::make_shared<std::string>(text)});
  EXPECT_EQ(*backlog.pop().text, "bb");
  backlog.push({Feed::tracks, std::make_shared<std::string>("too long")});
  EXPECT_EQ(*backlog.pop().text, "too long");
  EXPECT_TRUE(backlog.empty());
}

TEST(AccessControl, TakesAnActionByGetOnlyWhereNoOtherSiteCanHaveSentIt) {
  const AccessControl open({.hosts = "studio.example"}), locked({.token = "secret"});
  for (const char* site : {"none", "same-origin"}) EXPECT_FALSE(open.objection_to_trigger("localhost", site));
  for (const char* site : {"cross-site", "same-site"})
    EXPECT_TRUE(open.objection_to_trigger("localhost", site));
  EXPECT_FALSE(open.objection_to_trigger("127.0.0.1:8765", {}));
  EXPECT_TRUE(open.objection_to_trigger("studio.example", {})) << "a browser would not say";
  EXPECT_FALSE(locked.objection_to_trigger("localhost", "cross-site"));
}

TEST(Monitoring, CountsOutagesAndIsUnhealthyOnlyWhenStalled) {
  using namespace std::chrono_literals;
  const auto start = CameraStatus::Clock::now();
  Cameras cameras;
  cameras.add("a\"\n");
  EXPECT_ERROR(cameras.add("a\"\n"), "already has a camera");
  Frame frame{.stamp = {.utc = std::chrono::system_clock::now() - 100s}};
  for (const auto time : {0s, 1s, 10s}) {
    cameras.count_picture("a\"\n", {&frame, 1}, start + time);
    frame.state = FrameState::skipped;
  }
  const auto has = [](const std::string& metric, const std::string& value) {
    return testing::HasSubstr("\nfollowspot_" + metric + R"({camera="a\"\n"} )" + value);
  };
  EXPECT_THAT(metrics_of(cameras.status(), start + 11s).body,
              testing::AllOf(has("frames_total", "3\n"), has("frames_analysed_total", "1\n"),
                             has("camera_up", "1\n"), has("outages_total", "1\n"), has("delay_seconds", "1"),
                             testing::HasSubstr("# TYPE followspot_frames_total counter\n")));
  EXPECT_THAT(metrics_of(cameras.status(), start + 20s).body,
              testing::AllOf(has("camera_up", "0\n"), has("outages_total", "2\n")));

  EXPECT_EQ(health_of(cameras.status(), start + 20s).status, 200);
  EXPECT_EQ(health_of(cameras.status(), start + 100s).status, 503);
  cameras.note_passed_on("a\"\n");
  EXPECT_EQ(health_of(cameras.status(), start + 100s).status, 200);
}

}  // namespace
}  // namespace followspot
