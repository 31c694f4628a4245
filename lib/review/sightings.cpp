#include "review/sightings.hpp"

#include "core/error.hpp"
#include "io/codec.hpp"

namespace followspot {
namespace {

// The frames that the file states, each with a time, and with the ids of all runs kept apart.
void for_each_frame(const std::filesystem::path& path, double rate, const std::function<void(Frame&)>& use) {
  TrackReader reader(path, {.fill_in = false});
  IdSpaces spaces;
  std::string run;
  std::optional<Stamp> last;
  while (std::optional<Frame> frame = reader.next()) {
    // A tracker that saw no picture has only assumed a frame rate.
    const bool assumed = frame->width == 0 && !frame->run.empty() && frame->run != unnamed_run;
    if (Stamp& stamp = frame->stamp; stamp.time == no_time || assumed) {
      const Stamp from = last.value_or(Stamp{});
      stamp.time = from.time + from_seconds(double(stamp.number - from.number) / rate);
    }
    last = frame->stamp;
    if (!frame->run.empty()) {
      const uint64_t offset = spaces.offset({.run = frame->run});
      for (Person& person : frame->people) person.id += person.id != 0 ? offset : 0;
      if (run.empty()) run = frame->run;
      frame->run = run;
    }
    use(*frame);
  }
}

// Works out a file's time for the video's frame 0. Containers start their clocks anywhere, and a table starts
// only with its first person.
class OriginFinder {
 public:
  void observe(const Stamp& stamp) {
    if (first_) shortest_step_ = std::min(shortest_step_, step_between(last_, stamp));
    if (!first_) first_ = stamp;
    last_ = stamp;
  }

  // Only at a steady rate can it be counted back.
  Time time() const {
    if (first_->number == 0) return first_->time;
    const double step = step_between(*first_, last_);
    const bool steady = shortest_step_ > 0.9 * step;
    return steady ? first_->time - from_seconds(step * double(first_->number)) : Time(0);
  }

 private:
  static double step_between(const Stamp& from, const Stamp& to) {
    return to_seconds(to.time - from.time) / double(to.number - from.number);
  }

  std::optional<Stamp> first_;
  Stamp last_;
  double shortest_step_ = INFINITY;
};

float clarity_of(const Person& person, const Frame& frame) {
  const float hidden = occlusion(person.box, frame.people, [&](const Person& other) {
    return is_in_front(other.box, person.box) ? 1.F : 0.4F;
  });
  const float joints = person.pose ? mean_confidence(*person.pose) : 1;
  return person.predicted ? 0 : std::clamp(person.score * joints, 0.1F, 1.F) * (1 - hidden);
}

// After a merge, two boxes on one person can have the same id. The better one stays.
void drop_doubles(std::vector<Person>& people) {
  std::map<uint64_t, Person*> best;
  const auto merit = [](const Person* person) { return std::pair(!person->predicted, person->score); };
  for (Person& person : people) {
    Person*& holder = best.try_emplace(person.id, &person).first->second;
    if (merit(&person) > merit(holder)) holder = &person;
  }
  std::vector<Person> kept;
  for (Person& person : people) {
    if (person.id == 0 || best[person.id] == &person) kept.push_back(std::move(person));
  }
  people = std::move(kept);
}

}  // namespace

Sightings::Sightings(const std::filesystem::path& path, double rate,
                     const std::function<void(Time)>& progress) {
  OriginFinder origin;
  for_each_frame(path, rate, [&](const Frame& frame) {
    origin.observe(frame.stamp);
    if (width == 0) width = frame.width, height = frame.height;
    for (const Person& person : frame.people) {
      if (person.id == 0) continue;
      ReviewedPerson& subject = subjects[person.id];
      if (!person.name.empty()) subject.name = person.name;
      subject.sightings.push_back(uint32_t(all.size()));
      all.push_back(
          {frame.stamp.number, frame.stamp.time, person.box, clarity_of(person, frame), person.predicted});
    }
    if (all.size() > max_sightings || subjects.size() > max_ids) {
      throw Error("{} is too long to review: the limits are {} ids and {} boxes", path.string(), max_ids,
                  max_sightings);
    }
    if (progress) progress(frame.stamp.time - origin.time());
  });
  if (all.empty()) throw Error("{} holds nobody with an id, so there is nothing to review", path.string());
  for (Sighting& sighting : all) sighting.elapsed -= origin.time();
}

void write_corrected(const std::filesystem::path& from, const std::filesystem::path& to, double rate,
                     const Subjects& subjects, const std::function<void()>& before_replacing) {
  std::vector<const Subjects::value_type*> owners;
  for (const auto& subject : subjects) {
    owners.resize(std::max<size_t>(owners.size(), subject.second.sightings.back() + 1));
    for (const uint32_t sighting : subject.second.sightings) owners[sighting] = &subject;
  }
  TrackWriter writer(to);
  size_t next = 0;
  for_each_frame(from, rate, [&](Frame& frame) {
    std::vector<Person> people;
    for (Person& person : frame.people) {
      if (person.id != 0) {
        const auto* owner = next < owners.size() ? owners[next++] : nullptr;
        if (!owner) continue;
        person.id = owner->first;
        person.name = owner->second.name;
      }
      people.push_back(std::move(person));
    }
    drop_doubles(people);
    frame.people = std::move(people);
    writer.write(frame);
  });
  if (before_replacing) before_replacing();
  writer.finish();
}

}  // namespace followspot
