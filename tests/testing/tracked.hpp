#pragma once

#include <set>

#include "followspot/tracker.hpp"
#include "testing/harness.hpp"
#include "testing/synthetic.hpp"

// For tests that track made-up scenes.
namespace followspot {

using Frames = std::vector<Frame>;

inline Frames track(const Frames& detections, TrackerOptions options = {}) {
  options.device = "cpu";
  return track_all(detections, options);
}

// The ids that each true person was given. as_detected() keeps the truth in the name.
inline std::map<std::string, std::set<uint64_t>> ids_by_person(std::span<const Frame> frames) {
  std::map<std::string, std::set<uint64_t>> ids;
  for (const Frame& frame : frames) {
    for (const Person& person : frame.people) {
      if (person.id && !person.predicted) ids[person.name].insert(person.id);
    }
  }
  return ids;
}

inline void expect_one_id_each(const Frames& tracked, size_t people) {
  std::set<uint64_t> all;
  for (const auto& [person, ids] : ids_by_person(tracked)) {
    EXPECT_THAT(ids, testing::SizeIs(1)) << "person " << person;
    all.insert(ids.begin(), ids.end());
  }
  EXPECT_THAT(all, testing::SizeIs(people));
}

inline void hide(Frames& frames, const std::string& name, size_t from, size_t to) {
  for (size_t i = from; i < to; ++i)
    std::erase_if(frames[i].people, [&](const Person& person) { return person.name == name; });
}

inline const Person* find_id(const Frame& frame, uint64_t id) {
  const auto found = std::ranges::find(frame.people, id, &Person::id);
  return found == frame.people.end() ? nullptr : &*found;
}

inline void in_one_kit(Frames& truth) {
  const auto kit = truth.front().people.front().embedding;
  for (Frame& frame : truth) {
    for (Person& person : frame.people) person.embedding = kit;
  }
}

// Two people are hidden for a moment, and go on along each other's paths. Only their looks can tell a
// tracker.
inline void swap_paths(Frames& truth, size_t from) {
  for (Frame& frame : std::span(truth).subspan(from)) {
    std::swap(frame.people[0].id, frame.people[1].id);
    std::swap(frame.people[0].embedding, frame.people[1].embedding);
  }
  truth[from - 1].people = truth[from - 2].people = {};
}

// What a second camera sees of the same floor, from the other side and at a slant.
inline Frames from_across(Frames truth) {
  for (Frame& frame : truth) {
    for (Person& person : frame.people) {
      const Point feet = person.box.feet();
      const float depth = 1 + feet.y / 2000, height = person.box.height / depth;
      person.box = Box::around({(1200 - 0.8F * feet.x) / depth, (900 - 0.7F * feet.y) / depth - height / 2},
                               0.4F * height, height);
      person.pose = walking_pose(person.box);
    }
  }
  return truth;
}

}  // namespace followspot
