#pragma once

#include <map>

#include "scene/frame.hpp"

namespace followspot {

// Decides whose appearance is worth a look: those whose chain is new, who overlap, or who are due.
class Rota {
 public:
  // `now` is in seconds and rises. On average each person is chosen about twice in `interval`, at most.
  std::vector<Person*> choose(std::vector<Person>& people, double now, double interval);
  // For people who all have embeddings: takes them from those who are not chosen.
  void thin(std::vector<Person>& people, double now, double interval);

 private:
  struct Visit {
    double time;
    bool clear;  // nobody was in the way
  };

  std::map<uint64_t, Visit> visits_;  // by chain
  double credit_ = 0, last_time_ = 0;
};

}  // namespace followspot
