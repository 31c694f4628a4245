#include "io/track_file.hpp"

#include "arrays.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

// The fields of followspot.Tracks.
nb::dict read_columns(const std::filesystem::path& path, double rate,
                      const std::optional<std::string>& stream) {
  require_within("rate", rate, 0.01, 10000);
  TrackReader reader =
      without_gil([&] { return TrackReader(path, {.rate = rate, .several_streams = bool(stream)}); });
  PeopleColumns people;
  std::vector<int64_t> numbers;
  std::vector<double> times;
  bool has_stream = !stream;
  const auto read_some = [&] {
    for (int count = 0; count < 1000; ++count) {
      std::optional<Frame> frame = reader.next();
      if (!frame) return false;
      if (stream && frame->stream != *stream) continue;
      has_stream = true;
      drop_unconfirmed(*frame);
      people.add(*frame);
      numbers.resize(people.size(), frame->stamp.number);
      times.resize(people.size(), to_seconds(frame->stamp.time));
    }
    return true;
  };
  while (without_gil(read_some)) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  if (!has_stream) throw Error("{} has no stream {}", path.string(), excerpt(*stream));

  const size_t rows = people.size();
  nb::dict fields = std::move(people).fields();
  fields["numbers"] = to_array(std::move(numbers), {rows});
  fields["times"] = to_array(std::move(times), {rows});
  return fields;
}

}  // namespace

void bind_track_file(nb::module_& module) {
  module.def("read_tracks", read_columns, nb::arg("path"), nb::arg("rate"), nb::arg("stream").none());
}

}  // namespace followspot
