#pragma once

#include "support/stream_state.hpp"

namespace followspot {

// A buffer's frames as the outside world gets them: in pixels of the upright picture. A buffer without any,
// such as a mosaic's whose cameras are all down, gets an empty one.
inline std::vector<Frame> upright_frames(const std::vector<Frame*>& attached, const StreamState& stream) {
  const Affine upright = stream.upright_from_buffer();
  const Box whole = upright(Box{0, 0, float(stream.info().width), float(stream.info().height)});
  std::vector<Frame> frames;
  for (const Frame* frame : attached) transform(frames.emplace_back(*frame), upright);
  if (frames.empty())
    frames.push_back({.stamp = stream.stamp(), .viewport = whole, .state = FrameState::skipped});
  for (Frame& frame : frames) {
    frame.width = int(whole.width);
    frame.height = int(whole.height);
  }
  return frames;
}

}  // namespace followspot
