#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include "core/error.hpp"
#include "core/owned.hpp"

// Owned<T> and errors for FFmpeg's libraries.
namespace followspot {

template <auto release>
struct ReleaseThroughPointer {
  void operator()(auto* object) const { release(&object); }
};

// clang-format off
template <> struct Release<AVCodecContext> : ReleaseThroughPointer<avcodec_free_context> {};
template <> struct Release<AVFormatContext> : ReleaseThroughPointer<avformat_close_input> {};
template <> struct Release<AVFrame> : ReleaseThroughPointer<av_frame_free> {};
template <> struct Release<AVPacket> : ReleaseThroughPointer<av_packet_free> {};
// clang-format on

// Throws if a function's result is an error.
inline int check_av(int result, std::string_view action) {
  if (result >= 0) return result;
  char cause[AV_ERROR_MAX_STRING_SIZE];
  throw Error("cannot {}: {}", action, av_make_error_string(cause, sizeof cause, result));
}

// Reads a file's header. Null if FFmpeg does not know the file.
inline Owned<AVFormatContext> open_with_libav(const std::string& file) {
  av_log_set_level(AV_LOG_QUIET);  // for standard error; gst-libav still hears the decoders
  Owned<AVFormatContext> input;
  avformat_open_input(Out(input), ("file:" + file).c_str(), nullptr, nullptr);
  return input;
}

}  // namespace followspot
