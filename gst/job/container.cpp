#include "job/container.hpp"

#include <climits>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {

const Container& container_for(const std::string& file) {
  constexpr Copied aac{"audio/mpeg,mpegversion=4,framed=true,stream-format={raw,adts}", "aacparse"};
  constexpr Copied mp3{"audio/mpeg,mpegversion=1,layer=3,parsed=true"};
  constexpr Copied ac3{"audio/x-ac3,framed=true", "ac3parse"};  // qtdemux states no channels
  // Browsers play few kinds of sound from an MP4, though it can hold more.
  static const Container mp4{"mp4mux", {aac, mp3}, false, 6};
  static const Container mov{"qtmux", {aac, mp3, ac3, {"audio/x-alac,channels=[1,2]"}}, true, 16};
  static const Container matroska{"matroskamux",
                                  {aac,
                                   mp3,
                                   ac3,
                                   {"audio/x-eac3,framed=true", "ac3parse"},
                                   {"audio/x-dts,framed=true"},
                                   {"audio/x-flac,framed=true"},
                                   {"audio/x-opus"},
                                   {"audio/x-vorbis"}},
                                  true,
                                  INT_MAX};
  const std::string extension = extension_of(file);
  if (extension == ".mp4") return mp4;
  if (extension == ".mov") return mov;
  if (extension == ".mkv") return matroska;
  throw Error("the name of a video to write must end in .mp4, .mov or .mkv, unlike {}", file);
}

}  // namespace followspot
