#include "detection/chains.hpp"

#include <numeric>

namespace followspot {

std::vector<Box> Chains::boxes() const {
  std::vector<Box> boxes(links_.size());
  std::ranges::transform(links_, boxes.begin(), [](const Link& link) { return link.person.box; });
  return boxes;
}

std::vector<Person> Chains::expected(double seconds, const Affine& now_from_before) const {
  std::vector<Person> people;
  for (const auto& [person, velocity] : links_) {
    people.push_back(person);
    transform(people.back(), Affine::translation(velocity * float(std::min(seconds, 0.5))) * now_from_before);
  }
  return people;
}

void Chains::link(std::vector<Person>& detections, const std::vector<Person>& expected) {
  constexpr float least_iou = 0.4F, clear_lead = 0.2F;
  const auto has_rival = [](const std::vector<Person>& side, const Person& self, const Box& partner) {
    const float to_beat = iou(self.box, partner) - clear_lead;
    // A faint extra box around the same person is no doubt about who it is.
    return std::ranges::any_of(side, [&](const Person& other) {
      return &other != &self && other.score > 0.6F * self.score && iou(other.box, partner) > to_beat;
    });
  };
  std::vector<bool> taken(expected.size());
  for (Person& detection : detections) {
    const auto best = std::ranges::max_element(
        expected, {}, [&](const Person& old) { return iou(old.box, detection.box); });
    const bool continues = best != expected.end() && !taken[best - expected.begin()] &&
                           iou(best->box, detection.box) >= least_iou &&
                           !has_rival(expected, *best, detection.box) &&
                           !has_rival(detections, detection, best->box);
    if (continues) taken[best - expected.begin()] = true;
    detection.chain = continues ? best->chain : ++last_chain_;
  }
}

void Chains::remember(const std::vector<Person>& people, double seconds, const Affine& now_from_before) {
  const auto renewal = float(1 - std::exp(-seconds / 0.15));
  std::vector<Link> links;
  for (const Person& person : people) {
    Point velocity;
    const auto old =
        std::ranges::find(links_, person.chain, [](const Link& link) { return link.person.chain; });
    if (old != links_.end()) {
      const Point measured =
          (person.box.centre() - now_from_before(old->person.box.centre())) * float(1 / seconds);
      velocity = old->velocity + (measured - old->velocity) * renewal;
    }
    links.push_back({person, velocity});
  }
  links_ = std::move(links);
}

bool follow_joints(Person& person, const Pose& before) {
  const Pose& now = *person.pose;
  std::vector<float> across, down;
  for (int i = 0; i < joint_count; ++i) {
    if (!now[i].visible() || !before[i].visible()) continue;
    across.push_back(now[i].x - before[i].x);
    down.push_back(now[i].y - before[i].y);
  }
  if (across.size() < 4) return false;

  // The mean of the middle half, which a swinging limb or a misplaced joint does not move.
  const auto typical = [](std::vector<float>& values) {
    std::ranges::sort(values);
    const size_t trim = values.size() / 4;
    return std::reduce(values.begin() + trim, values.end() - trim) / float(values.size() - 2 * trim);
  };
  const Point shift{typical(across), typical(down)};
  if (length(shift) > 0.15F * std::max(person.box.width, person.box.height)) return false;
  person.box = Affine::translation(shift)(person.box);
  return true;
}

}  // namespace followspot
