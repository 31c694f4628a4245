#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace followspot {

// A kind of sound that is copied without decoding.
struct Copied {
  const char* caps;
  const char* parser = nullptr;  // repacks it for the muxer
};

struct Container {
  std::string_view muxer;
  std::vector<Copied> copied;
  bool takes_pcm = false;  // other sound is stored uncompressed, so that it loses nothing; else as AAC
  int max_channels = 0;    // in a track of that other sound

  bool is_matroska() const { return muxer == "matroskamux"; }
};

// By the extension. Throws if that names none.
const Container& container_for(const std::string& file);

}  // namespace followspot
