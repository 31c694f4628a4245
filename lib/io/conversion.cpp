#include "io/conversion.hpp"

#include "core/file_identity.hpp"
#include "io/track_file.hpp"

namespace followspot {

int64_t convert_tracks(const std::filesystem::path& from, const std::filesystem::path& to, TrackFormat format,
                       std::optional<double> rate) {
  require_track_file(to, format);
  if (to != standard_output) protect_inputs({from}, {to});
  ReadOptions options{.rate = rate.value_or(30), .several_streams = true, .fill_in = false};
  std::optional<TrackReader> reader(std::in_place, from, options);
  std::optional<Frame> frame = reader->next();
  const bool timed = frame && frame->stamp.time != no_time;
  // A table leaves out the frames without people, which other formats list.
  if (!reader->lists_empty_frames() || (rate && !timed)) {
    options.fill_in = true;
    frame = reader.emplace(from, options).next();
  }

  TrackWriter writer(to, WriteMode::whole, format);
  int64_t people = 0;
  for (; frame; frame = reader->next()) {
    // A made-up rate would draw the people on the wrong frames.
    if (!timed && !rate) frame->stamp.time = no_time;
    people += std::ssize(frame->people);
    writer.write(*frame);
  }
  writer.finish();
  return people;
}

}  // namespace followspot
