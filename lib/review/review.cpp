#include "review/review.hpp"

#include "core/draft.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/line_reader.hpp"

namespace followspot {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr float likely_likeness = 0.95F;
// What is added to the likeness of an id that begins just where and when the other ends.
constexpr float continuity_bonus = 0.05F;
constexpr int timeline_steps = 1000;

fs::file_time_type time_written(const fs::path& path) {
  open_input(path);  // which says best what is wrong with it
  return fs::last_write_time(path);
}

Sightings in_fractions(Sightings sightings, const Footage::Facts& video) {
  const bool sized = sightings.width > 0 && sightings.height > 0;
  const Affine fraction_from_pixel = Affine::scaling(1 / (sized ? float(sightings.width) : video.width),
                                                     1 / (sized ? float(sightings.height) : video.height));
  for (Sighting& sighting : sightings.all) sighting.box = fraction_from_pixel(sighting.box);
  return sightings;
}

// The best sighting in each of a row's equal parts. A frame costs the decoding of all since the last key
// frame, so in a long video those just after one are preferred.
SightingList thumbnails_of(const SightingList& list, const std::vector<Sighting>& sightings,
                           const std::vector<Time>& key_frames) {
  const auto merit = [&](uint32_t index) {
    const Sighting& sighting = sightings[index];
    const auto next_key = std::ranges::upper_bound(key_frames, sighting.elapsed + 2ms);
    const double wait = next_key == key_frames.begin() ? 0 : to_seconds(sighting.elapsed - next_key[-1]);
    return sighting.clarity + 0.4 / (1 + 2 * wait);
  };
  SightingList chosen;
  const size_t parts = std::min<size_t>(Review::row_length, list.size());
  for (size_t part = 0; part < parts; ++part) {
    const size_t begin = list.size() * part / parts, end = list.size() * (part + 1) / parts;
    chosen.push_back(std::ranges::max(std::span(list).subspan(begin, end - begin), {}, merit));
  }
  return chosen;
}

fs::path unused_name(const fs::path& path, const std::string& mark) {
  return create_unused(fs::path(path).replace_extension(mark + path.extension().string()));
}

fs::path keep_a_copy(const fs::path& path) {
  fs::path name = unused_name(path, "earlier");
  std::error_code error;
  Draft draft(name);
  fs::copy_file(path, draft.path(), fs::copy_options::overwrite_existing, error);
  if (error) {
    fs::remove(name);
    fail_to_write(name, error.value());
  }
  draft.publish();
  return name;
}

}  // namespace

Review::Review(Footage& footage, const fs::path& tracks, const std::function<void(Time)>& progress)
    : footage_(footage),
      path_(tracks),
      source_{tracks, time_written(tracks)},
      corrections_(in_fractions(Sightings(tracks, facts().rate, progress), facts())),
      thumbnails_(footage, corrections_.sightings()) {
  update_rows();
}

uint64_t Review::correct(const std::function<uint64_t(Corrections&)>& correction) {
  const uint64_t id = correction(corrections_);
  update_rows();
  return id;
}

void Review::require_names() const {
  if (extension_of(path_) == ".txt")
    throw Error("a .txt file cannot hold names; review the tracks as .jsonl, .csv or .json");
}

void Review::update_rows() {
  const std::vector<Sighting>& sightings = corrections_.sightings();
  const int64_t shortest_gap = 1 + (sightings.back().frame - sightings.front().frame) / timeline_steps;
  std::erase_if(rows_, [&](const auto& entry) { return !corrections_.subjects().contains(entry.first); });
  for (const auto& [id, subject] : corrections_.subjects()) {
    const SightingList& list = subject.sightings;
    const std::tuple made_from(list.size(), list.front(), list.back());
    if (rows_[id].made_from == made_from) continue;
    Row row{thumbnails_of(list, sightings, facts().key_frames)};
    for (const uint32_t index : list) {
      const int64_t frame = sightings[index].frame;
      if (row.spans.empty() || frame - row.spans.back().second > shortest_gap)
        row.spans.emplace_back(frame, frame);
      row.spans.back().second = frame;
    }
    thumbnails_.plan(row.thumbnails);
    rows_[id] = {std::move(row), made_from};
  }
}

SightingList Review::between(uint64_t id, int64_t first, int64_t last) const {
  const SightingList& list = corrections_.subject(id).sightings;
  const auto frame_of = [&](uint32_t index) { return corrections_.sightings()[index].frame; };
  const auto begin = std::ranges::lower_bound(list, first, {}, frame_of);
  const int64_t count = std::ranges::upper_bound(list, last, {}, frame_of) - begin;
  const int64_t taken = std::min<int64_t>(count, row_length);
  SightingList chosen;
  for (int64_t i = 0; i < taken; ++i)
    chosen.push_back(begin[i * (count - 1) / std::max<int64_t>(taken - 1, 1)]);
  return chosen;
}

void Review::update_clothes() {
  const std::pair now(corrections_.version(), thumbnails_.planned());
  if (std::exchange(clothes_as_of_, now) == now) return;
  for (auto& [id, summary] : rows_) summary.clothes = thumbnails_.clothes(summary.row.thumbnails);
}

// From 0 to 1: how near the later one begins to where and when the earlier one ends.
float Review::continuity(const ReviewedPerson& a, const ReviewedPerson& b) const {
  const bool in_order = a.sightings.front() < b.sightings.front();
  const Sighting& end = corrections_.sightings()[(in_order ? a : b).sightings.back()];
  const Sighting& start = corrections_.sightings()[(in_order ? b : a).sightings.front()];
  const auto seconds = float(std::abs(to_seconds(start.elapsed - end.elapsed)));
  const float heights = length(start.box.centre() - end.box.centre()) / std::max(end.box.height, 1e-3F);
  return std::exp(-seconds / 5 - heights / (1 + seconds));
}

std::vector<Review::Duplicate> Review::duplicates(uint64_t id, size_t count) {
  const ReviewedPerson& subject = corrections_.subject(id);
  update_clothes();
  const auto& clothes = rows_.at(id).clothes;
  std::vector<Duplicate> candidates, found;
  for (const auto& [other_id, other] : corrections_.subjects()) {
    const auto& other_clothes = rows_.at(other_id).clothes;
    if (other_id == id || !clothes || !other_clothes) continue;
    const bool named = !subject.name.empty() && !other.name.empty();
    if (named && subject.name != other.name) continue;
    const float likeness =
        dot(*clothes, *other_clothes) + continuity_bonus * continuity(subject, other) + (named ? 1.F : 0.F);
    candidates.push_back({other_id, likeness, likeness >= likely_likeness});
  }
  std::ranges::stable_sort(candidates, std::greater(), &Duplicate::likeness);
  for (const Duplicate& candidate : candidates) {
    if (found.size() < count && !corrections_.seen_together(id, candidate.id)) found.push_back(candidate);
  }
  return found;
}

// Corrections are kept by the places of the sightings, so they fit no other file.
void Review::require_source_unchanged() const {
  if (time_written(source_.path) != source_.written)
    throw Error("{} has been changed since it was opened, so the corrections no longer fit it",
                source_.path.string());
}

void Review::save() {
  if (saving().busy) throw Error("the last save is still being written");
  if (is_saved()) return;
  require_source_unchanged();
  saving_ = {.busy = true};
  version_being_saved_ = corrections_.version();
  writing_ = std::async(std::launch::async, [this, from = source_.path, subjects = corrections_.subjects()] {
    write_corrected(from, path_, facts().rate, subjects, [&] {
      if (fs::exists(path_)) copy_ = keep_a_copy(path_);
    });
  });
}

const Review::Saving& Review::saving() {
  if (!writing_.valid() || writing_.wait_for(0s) != std::future_status::ready) return saving_;
  try {
    writing_.get();
    saving_ = {.earlier = copy_};
    saved_version_ = version_being_saved_;
    if (source_.path == path_) source_ = {copy_, time_written(copy_)};
  } catch (const std::exception& error) {
    saving_ = {.problem = error.what()};
  }
  return saving_;
}

bool Review::is_saved() { return !saving().busy && corrections_.version() == saved_version_; }

fs::path Review::close() {
  if (writing_.valid()) writing_.wait();
  if (is_saved()) return {};
  require_source_unchanged();
  fs::path name = unused_name(path_, "unsaved");
  write_corrected(source_.path, name, facts().rate, corrections_.subjects());
  return name;
}

}  // namespace followspot
