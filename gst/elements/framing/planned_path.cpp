#include "elements/framing/planned_path.hpp"

#include "core/error.hpp"
#include "io/track_file.hpp"

namespace followspot {

PlannedPath::PlannedPath(const std::filesystem::path& tracks, const FramingRules& rules, const Stage& stage,
                         const StreamState& stream)
    : rules_(rules) {
  const Box upright = (stream.upright_from_buffer() * stream.view_from_buffer().inverse())(stage.bounds);
  Framer framer(stage, Time::max());
  TrackReader reader(tracks, {.rate = 1 / to_seconds(stream.frame_duration())});
  std::optional<Time> last;
  for (int64_t count = 0; std::optional<Frame> frame = reader.next(); ++count) {
    if (count == max_frames)
      throw Error("{} holds more than {} frames, which is the limit", tracks.string(), max_frames);
    const Box stated{0, 0, float(frame->width), float(frame->height)};
    transform(*frame, Affine::between(stated.area() > 0 ? stated : upright, stage.bounds));
    framer.add(*frame, rules);
    last = frame->stamp.time;
  }
  // A table ends with its last person, but the video may go on, and the camera then widens.
  if (!last || !reader.lists_empty_frames()) {
    constexpr int steps = 200;
    for (int i = 1; i <= steps; ++i)
      framer.add({.stamp = {.time = last.value_or(Time(0)) + from_seconds(0.04 * i)}}, rules);
  }
  found_ = framer.has_found_anyone();
  crops_ = framer.take_all();
}

Box PlannedPath::at(const VideoPosition& position) const {
  return crop_at(crops_, position.number, to_seconds(position.elapsed)).box;
}

}  // namespace followspot
