#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/frame.hpp"

// A whole Frame as bytes, in this machine's byte order, to pass between processes. It is no file format.
namespace followspot {

inline constexpr uint8_t frame_codec_version = 3;

std::vector<uint8_t> encode_frame(const Frame& frame);

// Reads one frame off the front of `bytes`. Throws if they are damaged.
Frame decode_frame(std::span<const uint8_t>& bytes);

}  // namespace followspot
