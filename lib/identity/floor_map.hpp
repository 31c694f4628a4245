#pragma once

#include <map>

#include "identity/likeness.hpp"
#include "identity/profile.hpp"

namespace followspot {

// How the floor in one camera's picture maps to that in another's, where their views overlap. Nobody
// calibrates this: it is the homography under which most people who are seen at the same moment stand on the
// same spot.
class FloorMap {
 public:
  // Learns, or checks, the map between two cameras. A profile here may be a person or a track.
  void learn(int camera, int other, std::span<const Profile* const> people, const Likeness& likeness);

  // The logarithm of the likelihood ratio, that two trails are of one person. It is 0 unless two cameras with
  // a map saw them at the same time.
  float evidence(const Profile& a, const Profile& b) const;

  // Between two cameras: the first has the lower number.
  struct Overlap {
    using Homography = std::array<double, 9>;  // row by row

    Homography second_from_first, first_from_second;
    Box in_first, in_second;  // where people were seen by both; elsewhere the map is a guess

    // The square of the distance between two footprints, in people's heights.
    float error(const Footprint& first, const Footprint& second) const;
  };

 private:
  std::map<std::pair<int, int>, Overlap> overlaps_;
};

}  // namespace followspot
