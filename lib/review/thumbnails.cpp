#include "review/thumbnails.hpp"

#include "core/box.hpp"
#include "review/clothes.hpp"

namespace followspot {
namespace {

constexpr float thumbnail_height = 160, frame_side = 800;
constexpr size_t max_bytes = 256 << 20;

// Half as wide as high, as the page shows it. It keeps the head and cuts the arms of someone who is wider.
Box thumbnail_region(const Box& box) {
  const float height = std::max({1.08F * box.height, 1.2F * box.width, 2.F});
  return Box::around(box.centre(), height / 2, height);
}

}  // namespace

Thumbnails::Thumbnails(Footage& footage, const std::vector<Sighting>& sightings)
    : footage_(footage),
      sightings_(sightings),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

std::map<Still, std::string> Thumbnails::fetch(const std::vector<Still>& stills) {
  const std::scoped_lock lock(mutex_);
  std::map<Still, std::string> ready;
  awaited_.clear();
  for (const Still& still : stills) {
    if (const auto found = jpegs_.find(still); found != jpegs_.end()) {
      ready.insert(*found);
    } else {
      awaited_.insert(still);
    }
  }
  wake_.notify_one();
  return ready;
}

void Thumbnails::plan(const SightingList& sightings) {
  const std::scoped_lock lock(mutex_);
  for (const uint32_t sighting : sightings) {
    if (!jpegs_.contains({sighting})) planned_.insert({sighting});
  }
  wake_.notify_one();
}

size_t Thumbnails::planned() const {
  const std::scoped_lock lock(mutex_);
  return planned_.size();
}

std::shared_ptr<const Embedding> Thumbnails::clothes(const SightingList& sightings) const {
  const std::scoped_lock lock(mutex_);
  Embedding sum;
  for (const uint32_t sighting : sightings) {
    const auto found = clothes_.find(sighting);
    if (found == clothes_.end()) continue;
    sum.resize(found->second.size());
    const float weight = 0.05F + sightings_[sighting].clarity;
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += weight * found->second[i];
  }
  return unit_embedding(sum);
}

std::string Thumbnails::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

std::vector<Still> Thumbnails::next_stills(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wake_.wait(lock, stop, [&] { return !awaited_.empty() || !planned_.empty(); });
  if (stop.stop_requested()) return {};
  const std::set<Still>& queue = awaited_.empty() ? planned_ : awaited_;
  // The whole frame is what the user is looking at.
  const auto whole = std::ranges::find_if(awaited_, &Still::whole_frame);
  const int64_t frame = sightings_[(whole != awaited_.end() ? *whole : *queue.begin()).sighting].frame;
  const auto [first, end] = std::ranges::equal_range(sightings_, frame, {}, &Sighting::frame);
  std::set<Still> stills;
  for (const std::set<Still>* waiting : {&awaited_, &planned_}) {
    stills.insert(waiting->lower_bound({uint32_t(first - sightings_.begin())}),
                  waiting->lower_bound({uint32_t(end - sightings_.begin())}));
  }
  return {stills.begin(), stills.end()};
}

void Thumbnails::make(const Still& still, const View& view) {
  if (still.whole_frame) return keep(still, footage_.jpeg(view, view.bounds(), frame_side));
  const Box box = Affine::scaling(view.width, view.height)(sightings_[still.sighting].box);
  if (const Box seen = intersection(box, view.bounds()); seen.area() >= 1) {
    Embedding clothes = clothes_of(view, seen);
    std::unique_lock lock(mutex_);
    clothes_[still.sighting] = std::move(clothes);
    lock.unlock();
    keep(still, footage_.jpeg(view, thumbnail_region(seen), thumbnail_height));
  } else {
    keep(still, "");
  }
}

void Thumbnails::keep(const Still& still, std::string jpeg) {
  const std::scoped_lock lock(mutex_);
  awaited_.erase(still);
  planned_.erase(still);
  if (jpegs_.contains(still)) return;
  bytes_ += jpeg.size();
  jpegs_[still] = std::move(jpeg);
  oldest_first_.push_back(still);
  for (; bytes_ > max_bytes; oldest_first_.pop_front())
    bytes_ -= jpegs_.extract(oldest_first_.front()).mapped().size();
}

void Thumbnails::work(const std::stop_token& stop) {
  for (std::vector<Still> stills; !(stills = next_stills(stop)).empty();) {
    try {
      footage_.look_at(sightings_[stills.front().sighting].elapsed, [&](const View& view) {
        for (const Still& still : stills) make(still, view);
      });
    } catch (const std::exception& error) {
      for (const Still& still : stills) keep(still, "");
      const std::scoped_lock lock(mutex_);
      problem_ = error.what();
    }
  }
}

}  // namespace followspot
