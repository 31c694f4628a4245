#include "io/track_file.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/codec.hpp"
#include "io/output_file.hpp"

namespace followspot {
namespace {

struct Format {
  std::string_view extension;
  std::unique_ptr<Encoder> (*encoder)();
  std::unique_ptr<Source> (*source)(const std::filesystem::path&);
};

constexpr std::array formats{
    Format{".txt", mot_encoder, table_source},
    Format{".json", posetrack_encoder, posetrack_source},
    Format{".csv", csv_encoder, table_source},
    Format{".jsonl", json_lines_encoder, json_lines_source},
};

const Format* find_format(const std::filesystem::path& path) {
  const auto found = std::ranges::find(formats, extension_of(path), &Format::extension);
  return found == formats.end() ? nullptr : &*found;
}

const Format& format_of(const std::filesystem::path& path) {
  require_track_file(path);
  return *find_format(path);
}

}  // namespace

bool is_track_file(const std::filesystem::path& path) { return find_format(path) != nullptr; }

void require_track_file(const std::filesystem::path& path) {
  if (!is_track_file(path)) {
    throw Error("{}: a track file's name must end in .txt, .json, .csv or .jsonl", path.string());
  }
}

TrackWriter::TrackWriter(const std::filesystem::path& path, WriteMode mode)
    : encoder_(format_of(path).encoder()), file_(std::make_unique<OutputFile>(path, mode)) {
  file_->append(encoder_->opening(), encoder_->stopgap());
}

TrackWriter::~TrackWriter() {
  try {
    close();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the file reads without its ending
  }
}

void TrackWriter::write(const Frame& frame) {
  text_.clear();
  encoder_->encode(frame, text_);
  if (!text_.empty()) file_->append(text_, encoder_->stopgap());
}

void TrackWriter::close() {
  if (!std::exchange(closed_, true)) file_->append(encoder_->closing());
}

void TrackWriter::finish() {
  close();
  file_->commit();
}

const std::filesystem::path& TrackWriter::path() const { return file_->path(); }

TrackReader::TrackReader(const std::filesystem::path& path, ReadOptions options)
    : path_(path), options_(options), source_(format_of(path).source(path)) {
  if (!(options.rate >= 0.001 && options.rate <= 1e6)) throw Error("a frame rate cannot be {}", options.rate);
  start();
  if (source_->may_have_names()) find_first_names();
}

TrackReader::~TrackReader() = default;

void TrackReader::start() {
  ahead_.reset();
  advance();
  last_ = {.number = ahead_ && ahead_->stamp.number > max_frames ? ahead_->stamp.number - 1 : -1};
  latest_names_ = first_names_;
}

void TrackReader::rewind() {
  source_ = format_of(path_).source(path_);
  start();
}

void TrackReader::find_first_names() {
  for (; ahead_; advance()) {
    for (const Person& person : ahead_->people) {
      if (person.id != 0 && !person.name.empty())
        first_names_.try_emplace({ahead_->stream, ahead_->run, person.id}, person.name);
    }
  }
  rewind();
}

void TrackReader::complete_names(Frame& frame) {
  if (latest_names_.empty()) return;
  for (Person& person : frame.people) {
    const auto found = latest_names_.find({frame.stream, frame.run, person.id});
    if (found == latest_names_.end()) continue;
    if (!person.name.empty()) found->second = person.name;
    person.name = found->second;
  }
}

void TrackReader::advance() {
  std::optional<Frame> piece = source_->next();
  if (piece && ahead_) {
    const int64_t from = ahead_->stamp.number, to = piece->stamp.number;
    if (to < from) throw Error("{}: frame {} comes after frame {}", path_.string(), to, from);
    if (to - from > max_frames) {
      throw Error("{}: frame {} follows frame {}, but the longest gap is {}", path_.string(), to, from,
                  max_frames);
    }
    if (piece->stream.empty()) piece->stream = ahead_->stream;
    if (piece->stream != ahead_->stream && !ahead_->stream.empty() && !options_.several_streams) {
      throw Error("{} mixes the streams {} and {}; only one can be used here", path_.string(),
                  excerpt(ahead_->stream), excerpt(piece->stream));
    }
  }
  ahead_ = std::move(piece);
}

// A frame that the file leaves out, with a time between its neighbours'.
Frame TrackReader::empty_frame() const {
  Frame frame{.stream = ahead_->stream,
              .stamp = {last_.number + 1, no_time},
              .layout = ahead_->layout,
              .run = ahead_->run};
  frame.set_size(ahead_->width, ahead_->height);
  if (const Stamp& next = ahead_->stamp; next.time != no_time) {
    frame.stamp.time = last_.time;
    if (last_.number >= 0) frame.stamp.time += (next.time - last_.time) / (next.number - last_.number);
  }
  return frame;
}

Frame TrackReader::gather() {
  Frame frame = *ahead_;
  for (advance(); ahead_ && ahead_->stamp.number == frame.stamp.number && ahead_->stream == frame.stream;
       advance()) {
    if (ahead_->layout != frame.layout)
      throw Error("{}: frame {} has joints of two layouts", path_.string(), frame.stamp.number);
    std::ranges::move(ahead_->people, std::back_inserter(frame.people));
    if (frame.stamp.time == no_time) frame.stamp = ahead_->stamp;
    if (frame.width == 0) frame.set_size(ahead_->width, ahead_->height);
    if (frame.people.size() > max_people) {
      throw Error("{}: a frame holds more than {} people, which is the limit", path_.string(), max_people);
    }
  }
  std::vector<uint64_t> ids(frame.people.size());
  std::ranges::transform(frame.people, ids.begin(), &Person::id);
  if (const uint64_t id = repeated_id(std::move(ids))) {
    throw Error("{}: frame {} holds id {} twice", path_.string(),
                frame.stamp.number + source_->first_frame_number(), id);
  }
  complete_names(frame);
  return frame;
}

bool TrackReader::lists_empty_frames() const { return source_->lists_empty_frames(); }

std::optional<Frame> TrackReader::next() {
  if (!ahead_) return std::nullopt;
  if (!options_.fill_in) return gather();
  Frame frame = ahead_->stamp.number > last_.number + 1 ? empty_frame() : gather();
  if (frame.stamp.time == no_time) {
    // The step is taken between rounded times, so that no error builds up.
    const auto at = [&](int64_t number) { return from_seconds(double(number) / options_.rate); };
    const int64_t step = frame.stamp.number % max_frames;
    const bool first = last_.number < 0 || frame.stamp.number == last_.number;
    frame.stamp.time = last_.time + (first ? Time(0) : at(step) - at(step - 1));
  }
  last_ = frame.stamp;
  return frame;
}

std::vector<Frame> read_tracks(const std::filesystem::path& path, ReadOptions options) {
  TrackReader reader(path, options);
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = reader.next()) {
    if (std::ssize(frames) == max_frames) {
      throw Error("{} holds more than {} frames, which is the limit", path.string(), max_frames);
    }
    frames.push_back(std::move(*frame));
  }
  return frames;
}

}  // namespace followspot
