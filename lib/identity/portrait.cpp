#include "identity/portrait.hpp"

namespace followspot {

Portrait::Framing Portrait::framing_of(const Detection& person, const Box& picture) {
  const Box& box = person.box;
  const float margin = 0.01F * box.height;
  const bool known = picture.area() > 0;
  const bool cut_below = known && picture.bottom() - box.bottom() < margin;
  const bool cut_aside = known && std::min(box.x - picture.x, picture.right() - box.right()) < margin;
  const auto shows = [&](int left) {
    return person.pose && ((*person.pose)[left].visible() || (*person.pose)[opposite_joint(left)].visible());
  };
  if (cut_aside || (person.pose && !shows(joint::left_shoulder))) return Framing::scrap;
  if (!cut_below || shows(joint::left_knee)) return Framing::whole;
  return person.pose ? Framing::upper_body : Framing::scrap;
}

void Portrait::add(const Embedding& embedding, Framing framing) {
  if (framing == Framing::scrap) return;
  Portrait single;
  single.sum_ = embedding;
  single.samples_ = 1;
  single.framing_ = framing;
  merge(single);
}

void Portrait::merge(const Portrait& other) {
  if (other.framing_ < framing_) return;
  if (other.framing_ > framing_ || other.sum_.size() != sum_.size()) {
    *this = other;
    return;
  }
  std::ranges::transform(sum_, other.sum_, sum_.begin(), std::plus());
  samples_ += other.samples_;
}

// An upper body needs more samples: anyone who walks in shows one for a moment, but only someone at a desk,
// say, does so for long.
bool Portrait::is_telling() const { return samples_ >= (framing_ == Framing::whole ? 2 : 5); }

float Portrait::similarity(const Portrait& other) const {
  if (samples_ == 0 || framing_ != other.framing_ || sum_.size() != other.sum_.size()) return -1;
  return dot(sum_, other.sum_) / std::sqrt(dot(sum_, sum_) * dot(other.sum_, other.sum_) + 1e-12F);
}

float Portrait::consistency() const {
  const auto count = float(samples_);
  return samples_ < 2 ? 1 : (dot(sum_, sum_) - count) / (count * (count - 1));
}

}  // namespace followspot
