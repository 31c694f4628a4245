#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

// The formats of track files, and how one is chosen.
namespace followspot {

enum class TrackFormat : uint8_t { automatic, mot, posetrack, csv, jsonl, coco, cvat, openpose };

struct TrackFormatInfo {
  TrackFormat format;
  const char* name;
  std::string_view extension;  // empty for a folder
  const char* description;
};

// Of two that share an extension, the first is the usual one.
inline constexpr std::array<TrackFormatInfo, 7> track_formats{{
    {TrackFormat::mot, "mot", ".txt", "MOTChallenge's text"},
    {TrackFormat::posetrack, "posetrack", ".json", "PoseTrack's JSON"},
    {TrackFormat::csv, "csv", ".csv", "A table for spreadsheets"},
    {TrackFormat::jsonl, "jsonl", ".jsonl", "A line of JSON for each frame"},
    {TrackFormat::coco, "coco", ".json", "COCO's keypoints"},
    {TrackFormat::cvat, "cvat", ".xml", "CVAT's XML for video"},
    {TrackFormat::openpose, "openpose", "", "A folder with OpenPose's JSON for each frame"},
}};

// The name that stands for standard output.
inline constexpr std::string_view standard_output = "-";

// An empty name is `automatic`. Throws for one that is unknown.
TrackFormat parse_track_format(std::string_view name);

// By its extension.
bool is_track_file(const std::filesystem::path& path);

// Whether something of this name can hold the format. Files are read by their extension, so that must agree.
bool can_hold(const std::filesystem::path& path, TrackFormat format);

// The format that is written to `path`. Throws if it cannot hold the `wanted` one.
TrackFormat require_track_file(const std::filesystem::path& path,
                               TrackFormat wanted = TrackFormat::automatic);

}  // namespace followspot
