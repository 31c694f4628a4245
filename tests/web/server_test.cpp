#include <random>

#include "testing/harness.hpp"
#include "web/access_control.hpp"
#include "web/backlog.hpp"
#include "web/choices.hpp"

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

std::string outcome(Choices& choices, const std::string& stream = "a", const std::string& run = "first") {
  Frame frame{.stream = stream,
              .run = run,
              .people = {{{}, {.id = 1}}, {{}, {.id = 2, .picked = true, .name = "Up"}}, {}}};
  choices.apply(frame);
  std::string summary;
  for (const Person& person : frame.people) summary += person.name + (person.picked ? "*|" : "|");
  return summary;
}

TEST(Choices, HoldForOneIdOfOneRunOfOneStream) {
  Choices choices;
  choices.obey(R"({"id":1,"name":" Anna ","picked":true})");
  EXPECT_EQ(outcome(choices), "Anna*|Up*||");
  EXPECT_EQ(outcome(choices, "b"), "|Up*||");
  EXPECT_EQ(outcome(choices, "a", "second"), "|Up*||");
  choices.obey(R"({"picked":false})");
  EXPECT_EQ(outcome(choices), "Anna|Up||");
  choices.obey(R"({"id":1,"name":null})");
  choices.obey(R"({"id":2,"stream":"b","picked":true})");
  EXPECT_EQ(outcome(choices), "|Up||");
  EXPECT_EQ(outcome(choices, "b"), "|Up*||");
}

TEST(Choices, KeepThoseInViewWhenFull) {
  Choices choices;
  choices.obey(R"({"id":1,"name":"Anna"})");
  choices.obey(R"({"id":1,"stream":"b","name":"Ben"})");
  for (size_t i = 0; i < Choices::max_choices; ++i) {
    choices.obey(std::format(R"({{"id":{},"name":"x"}})", i + 3));
    if (i % 1000 == 0) outcome(choices);
  }
  EXPECT_EQ(outcome(choices), "Anna|Up*||");
  EXPECT_EQ(outcome(choices, "b"), "|Up*||");
}

TEST(Choices, SayWhatIsWrongWithACommand) {
  Choices choices;
  EXPECT_ERROR(choices.obey("pick 1"), "not valid JSON");
  EXPECT_ERROR(choices.obey(R"({"name":"Anna"})"), R"("id" is missing)");
  EXPECT_ERROR(choices.obey(R"({"id":-1,"picked":true})"), "whole number");
  EXPECT_ERROR(choices.obey(R"({"id":1,"picked":true,"name":"a\u0000b"})"), "control characters");
  EXPECT_ERROR(choices.obey(R"({"id":1,"name":")" + std::string(201, 'x') + "\"}"), "the limit is 200");
  EXPECT_EQ(outcome(choices), "|Up*||");
}

TEST(Choices, ADamagedCommandIsObeyedOrRefused) {
  std::mt19937 random(1);
  Choices choices;
  int refused = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string command = R"({"id":1,"stream":"a","name":"Zoë","picked":true})";
    command[random() % command.size()] = char(random());
    try {
      choices.obey(command);
    } catch (const std::runtime_error&) {
      ++refused;
    }
    EXPECT_TRUE(g_utf8_validate(outcome(choices).c_str(), -1, nullptr));
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(1000), testing::Lt(2000)));
}

}  // namespace
}  // namespace followspot
