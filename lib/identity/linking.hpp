#pragma once

#include <unordered_map>

#include "identity/track_pieces.hpp"

namespace followspot {

// Who is who in a whole recording.
struct Linking {
  struct Someone {
    Identity identity;
    Portrait portrait;
  };

  std::vector<Someone> people;  // by first appearance; the first has the id 1
  std::unordered_map<const TrackPieces::Piece*, uint64_t> ids;
};

// Takes all of each camera's pieces, and the named people who may be among them.
Linking link(std::span<TrackPieces> cameras, const Likeness& likeness, std::span<const Profile> named);

}  // namespace followspot
