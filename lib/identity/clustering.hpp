#pragma once

#include <map>

#include "identity/matcher.hpp"

namespace followspot {

// Correlation clustering of profiles into people: the two with the most evidence of being one are merged,
// again and again, but never two that exclude each other.
class Clustering {
 public:
  explicit Clustering(const Matcher& matcher) : matcher_(matcher) {}

  // Returns its index, from 0. One without a presence, such as a roster's, is matched last.
  size_t add(Profile profile);
  // Evidence beyond the matcher's that two profiles are one person, in place of the bar that they would have
  // to pass.
  void connect(size_t a, size_t b, float evidence);

  // Merges within a few seconds first, and then over ever longer times. That is quick, and by the time that
  // sightings far apart are compared, each has gathered many views.
  void run();

  // The index that stands for all of that profile's person, and their merged profile.
  size_t person_of(size_t index) const;
  const Profile& profile(size_t person) const { return clusters_[person].profile; }

 private:
  struct Cluster {
    Profile profile;
    std::map<size_t, float> connections;
    size_t parent;  // its own index, until it is merged into another
    size_t members = 1;
  };

  float prior(size_t a, size_t b, float bar) const;
  void settle(std::vector<size_t> indices);
  void agglomerate(std::span<const size_t> indices, float bar);
  size_t merge(size_t a, size_t b);
  void absorb_fragments();

  const Matcher& matcher_;
  std::vector<Cluster> clusters_;
};

}  // namespace followspot
