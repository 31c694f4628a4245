#include "detection/chains.hpp"

#include <ranges>

namespace followspot {

std::vector<Box> Chains::boxes() const {
  std::vector<Box> boxes(links_.size());
  std::ranges::transform(links_, boxes.begin(), [](const Link& link) { return link.person.box; });
  return boxes;
}

std::vector<Link> Chains::follow(const View& view, double seconds, const Affine& now_from_before) const {
  // Flow drifts even where nothing moves, so the network looks again within about a second.
  constexpr float strain_per_second = 0.035F;
  std::vector<Link> moved;
  for (const Link& old : links_) {
    Link& link = moved.emplace_back(Link{.person = old.person, .strain = old.strain, .lost = true});
    Person& person = link.person;
    transform(person, Affine::translation(old.velocity * float(std::min(seconds, 0.5))) * now_from_before);
    if (old.patch.pixels.empty()) continue;

    // The new patch keeps the old one's size and place around the person.
    link.patch = Patch(view, Affine::between(old.person.box, person.box)(old.patch.region));
    const std::optional<FlowedPose> flowed = flow_joints(*old.person.pose, old.patch, link.patch);
    if (!flowed) continue;
    transform(person, Affine::translation(body_shift(*person.pose, flowed->pose).value_or(Point{})));
    person.pose = flowed->pose;
    link.strain += flowed->strain + strain_per_second * float(seconds);
    link.lost = false;
  }
  return moved;
}

void Chains::link(std::vector<Person>& detections, const std::vector<Link>& links) {
  constexpr float least_iou = 0.4F, clear_lead = 0.2F;
  const auto has_rival = [](const auto& side, const Person& self, const Box& partner) {
    const float to_beat = iou(self.box, partner) - clear_lead;
    // A faint extra box around the same person is no doubt about who it is.
    return std::ranges::any_of(side, [&](const Person& other) {
      return &other != &self && other.score > 0.6F * self.score && iou(other.box, partner) > to_beat;
    });
  };
  const auto expected = std::views::transform(links, &Link::person);
  std::vector<bool> taken(links.size());
  for (Person& detection : detections) {
    const auto best = std::ranges::max_element(
        expected, {}, [&](const Person& old) { return iou(old.box, detection.box); });
    const bool continues = best != expected.end() && !taken[best - expected.begin()] &&
                           iou((*best).box, detection.box) >= least_iou &&
                           !has_rival(expected, *best, detection.box) &&
                           !has_rival(detections, detection, (*best).box);
    if (continues) taken[best - expected.begin()] = true;
    detection.chain = continues ? (*best).chain : ++last_chain_;
  }
}

void Chains::remember(std::vector<Link> links, double seconds, const Affine& now_from_before) {
  const auto renewal = float(1 - std::exp(-seconds / 0.15));
  for (Link& link : links) {
    const auto old = std::ranges::find(links_, chain_of(link), chain_of);
    if (old == links_.end()) continue;
    const Point measured =
        (link.person.box.centre() - now_from_before(old->person.box.centre())) * float(1 / seconds);
    link.velocity = old->velocity + (measured - old->velocity) * renewal;
  }
  links_ = std::move(links);
}

}  // namespace followspot
