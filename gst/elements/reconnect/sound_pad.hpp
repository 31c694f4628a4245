#pragma once

#include <vector>

#include "support/owned.hpp"

namespace followspot {

// A source's second pad, which its one thread feeds too. The element has it for as long as this exists.
class SoundPad {
 public:
  // It ends with `picture`, and has its latency.
  explicit SoundPad(GstPad* picture);
  ~SoundPad();
  SoundPad(const SoundPad&) = delete;
  SoundPad& operator=(const SoundPad&) = delete;

  // Whatever becomes of the sound, the picture goes on.
  void push(std::vector<Owned<GstBuffer>> track) const;

 private:
  GstPad* picture_;
  Owned<GstPad> pad_;
  gulong end_watch_;
};

}  // namespace followspot
