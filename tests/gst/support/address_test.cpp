#include "support/address.hpp"

#include <format>
#include <random>

#include "testing/harness.hpp"

namespace followspot {
namespace {

using namespace testing;

TEST(Address, WhatTellsCamerasApartIsShown) {
  for (const char* address :
       {"rtsp://gate/main", "rtsps://[fd00::7]:322/Streaming/Channels/101", "rtsp://gate/Hof%20Süd/live.sdp",
        "rtsp://10.0.0.7:554/cam/realmonitor?channel=1&subtype=0", "rtsp://gate/h264Preview_01_main"})
    EXPECT_EQ(without_secrets(address), address);
  EXPECT_EQ(without_secrets("rtsp://gate/user=admin_password=X_channel=1_stream=0.sdp"),
            "rtsp://gate/user***_channel=1_stream=0.sdp");
  EXPECT_EQ(without_secrets("rtsps://gate:7441/kR3xw9QbT5mZa1Lc?enableSrtp"), "rtsps://gate:7441/***");
  EXPECT_EQ(Address("rtsp://viewer:secret@gate/main?pw=1").shown_with_user, "rtsp://viewer@gate/main***");
}

TEST(Address, AStreamKeyIsHiddenEvenIfItIsPlainWords) {
  EXPECT_EQ(without_secrets("rtmp://a.example/live2/abcd-efgh-ijkl"), "rtmp://a.example/live2/***");
  EXPECT_EQ(without_secrets("rtmp://server/yard"), "rtmp://server/yard");
}

TEST(Address, NoPartOfAPasswordIsShownWhereverItIsAndWhateverItHolds) {
  constexpr std::string_view signs = "&@:/?#=;_%+ .\n\xE9";
  std::mt19937 random(1);
  for (int i = 0; i < 100; ++i) {
    std::string password = "Z";
    for (int count = i % 4; count > 0; --count) password += std::string{signs[random() % signs.size()], 'Z'};
    for (const char* form :
         {"rtsp://user:{}@gate/main", "rtsp:/user:{}@gate", "rtsp//user:{}@gate", "user:{}@gate",
          "rtsp://gate/main?pw={}", "rtsp://user@gate:554/main?loginpas={}&channel=1", "gate/main?auth={}",
          "rtsp://gate/user=admin_password={}_channel=1", "10.0.0.7/user=admin&password={}"}) {
      const std::string address = std::vformat(form, std::make_format_args(password));
      ASSERT_TRUE(looks_like_address(address)) << address;
      ASSERT_THAT(without_secrets(address), Not(HasSubstr("Z"))) << address;
      if (!address.starts_with("rtsp://")) continue;
      ASSERT_THAT(Address(address).shown_with_user, Not(HasSubstr("Z"))) << address;
    }
  }
  EXPECT_EQ(without_secrets("rtsp://user:secret/main"), "rtsp://***");
}

TEST(Address, OrdinaryNamesOfFilesAreNoAddresses) {
  for (const char* name : {"clip@2x.mp4", "day=3/in.mp4", "12:30.mp4", "why?.mp4", "rtsp/yard.mp4"})
    EXPECT_FALSE(looks_like_address(name)) << name;
}

}  // namespace
}  // namespace followspot
