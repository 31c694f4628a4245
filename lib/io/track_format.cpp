#include "io/track_format.hpp"

#include <algorithm>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

const TrackFormatInfo& info_of(TrackFormat format) {
  return *std::ranges::find(track_formats, format, &TrackFormatInfo::format);
}

// `automatic` if the extension names none.
TrackFormat usual_format(const std::filesystem::path& path) {
  const auto* found = std::ranges::find(track_formats, extension_of(path), &TrackFormatInfo::extension);
  return found == track_formats.end() || found->extension.empty() ? TrackFormat::automatic : found->format;
}

}  // namespace

TrackFormat parse_track_format(std::string_view name) {
  if (name.empty()) return TrackFormat::automatic;
  const auto* found = std::ranges::find(track_formats, lower_case(name), &TrackFormatInfo::name);
  if (found != track_formats.end()) return found->format;
  throw Error("{} is no track format; choose from {}", excerpt(name),
              joined(track_formats | std::views::transform(&TrackFormatInfo::name)));
}

bool is_track_file(const std::filesystem::path& path) { return usual_format(path) != TrackFormat::automatic; }

bool can_hold(const std::filesystem::path& path, TrackFormat format) {
  if (path == standard_output) return format != TrackFormat::openpose;
  if (format == TrackFormat::automatic) return is_track_file(path);
  if (format == TrackFormat::openpose) return !path.empty() && !is_track_file(path);
  return extension_of(path) == info_of(format).extension;
}

TrackFormat require_track_file(const std::filesystem::path& path, TrackFormat wanted) {
  if (can_hold(path, wanted)) {
    if (wanted != TrackFormat::automatic) return wanted;
    return path == standard_output ? TrackFormat::jsonl : usual_format(path);
  }
  if (wanted == TrackFormat::automatic)
    throw Error("{}: a track file's name must end in .txt, .json, .csv, .jsonl or .xml", path.string());
  if (wanted == TrackFormat::openpose)
    throw Error("{}: the openpose format has a file for each frame, so it needs a folder's name",
                path.string());
  throw Error("{}: the name of a file in the {} format must end in {}", path.string(), info_of(wanted).name,
              info_of(wanted).extension);
}

}  // namespace followspot
