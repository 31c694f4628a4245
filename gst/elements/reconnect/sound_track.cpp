#include "elements/reconnect/sound_track.hpp"

#include <utility>

namespace followspot {
namespace {

using namespace std::chrono_literals;

constexpr int rate = 48000, bytes_per_sample = 4;
constexpr size_t max_waiting = 1000;
constexpr Time tolerance = 80ms;  // sound that is less out of step than this goes on without a click
constexpr Time patience = 500ms;  // for sound that comes after its picture
constexpr Time longest_silence = 2s;

}  // namespace

void SoundTrack::add(Owned<GstBuffer> samples) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= max_waiting) waiting_.pop_front();
  waiting_.push_back(std::move(samples));
}

std::vector<Owned<GstBuffer>> SoundTrack::take(Time frame_time) {
  std::unique_lock lock(mutex_);
  auto waiting = std::exchange(waiting_, {});
  lock.unlock();

  if (!start_) start_ = frame_time;
  std::vector<Owned<GstBuffer>> track;
  for (auto& samples : waiting) {
    const Time time(samples->pts);
    if (time < end() - tolerance || time > frame_time + longest_silence) continue;
    if (time > end() + tolerance) fill_until(time, track);
    append(std::move(samples), track);
  }
  if (end() + tolerance < frame_time - patience) fill_until(frame_time - patience, track);
  return track;
}

// An outage is a gap in the sound too.
void SoundTrack::fill_until(Time time, std::vector<Owned<GstBuffer>>& track) {
  if (time - end() > longest_silence) {
    start_ = time - tolerance;
    count_ = 0;
  }
  const size_t bytes = bytes_per_sample * gst_util_uint64_scale_int((time - end()).count(), rate, GST_SECOND);
  auto silence = adopt(gst_buffer_new_allocate(nullptr, bytes, nullptr));
  gst_buffer_memset(silence.get(), 0, 0, bytes);
  append(std::move(silence), track);
}

void SoundTrack::append(Owned<GstBuffer> samples, std::vector<Owned<GstBuffer>>& track) {
  GST_BUFFER_FLAGS(samples.get()) = count_ == 0 ? GST_BUFFER_FLAG_DISCONT : 0;
  samples->pts = end().count();
  samples->dts = GST_CLOCK_TIME_NONE;
  count_ += int64_t(gst_buffer_get_size(samples.get()) / bytes_per_sample);
  samples->duration = end().count() - samples->pts;
  track.push_back(std::move(samples));
}

Time SoundTrack::end() const { return *start_ + Time(gst_util_uint64_scale_int(count_, GST_SECOND, rate)); }

}  // namespace followspot
