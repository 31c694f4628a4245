#pragma once

#include <gmock/gmock.h>
#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <filesystem>
#include <string>
#include <vector>

#include "meta/pose_meta.hpp"
#include "support/owned.hpp"

// Expects a statement to throw, with `text` in the message.
#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<std::exception>(testing::HasSubstr(text)))

namespace followspot {

// Elements from a launch line in a GstHarness, with a bus.
class Harness {
 public:
  explicit Harness(const std::string& launch,
                   const std::string& caps = "video/x-raw,format=I420,width=1280,height=720,framerate=30/1");
  ~Harness();
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  GstHarness* get() const { return harness_; }
  const GstVideoInfo& info() const { return info_; }
  Owned<GstElement> find(const char* factory) const {
    return adopt(gst_harness_find_element(harness_, factory));
  }

  // A picture whose bytes are all 128, with `frame` as its meta and time.
  Owned<GstBuffer> buffer_with(const Frame& frame) const;
  GstFlowReturn push(Owned<GstBuffer> buffer) const { return gst_harness_push(harness_, buffer.release()); }
  GstFlowReturn push(const Frame& frame) const { return push(buffer_with(frame)); }
  bool push(GstEvent* event) const { return gst_harness_push_event(harness_, event); }
  // As a seek does.
  void flush() const;
  // From now on, downstream answers every buffer with `flow`.
  void refuse_buffers(GstFlowReturn flow) const;

  // Null if nothing has come out.
  Owned<GstBuffer> pull() const { return adopt(gst_harness_try_pull(harness_)); }
  // The metas of all that has come out.
  std::vector<Frame> pull_frames() const;

  Owned<GstMessage> pop_message(GstMessageType type) const {
    return adopt(gst_bus_pop_filtered(bus_.get(), type));
  }
  // The text of the next error on the bus, or nothing.
  std::string error() const;
  // The same for a warning.
  std::string warning() const;

 private:
  Owned<GstBus> bus_;
  GstHarness* harness_;
  GstVideoInfo info_{};
};

// Plays a launch line to its end, and returns the text of its error, or nothing.
std::string play(const std::string& launch);

// A new folder that is removed with this.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }
  // Makes a file, and the folders above it. Returns its path.
  std::string write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

struct Outcome {
  int status = 0;
  std::string out, err;
};

// Runs a program to its end, without a shell. "followspot" is the one that was built.
Outcome execute(std::vector<std::string> command);

}  // namespace followspot
