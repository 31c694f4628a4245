#include "job/header.hpp"

extern "C" {
#include <libavformat/avformat.h>
}

#include <format>
#include <memory>
#include <span>

namespace followspot {
namespace {

using Metadata = std::map<std::string, std::string>;

struct CloseInput {
  void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
};

std::unique_ptr<AVFormatContext, CloseInput> open_input(const std::string& file) {
  av_log_set_level(AV_LOG_QUIET);  // for standard error; gst-libav still hears the decoders
  AVFormatContext* input = nullptr;
  avformat_open_input(&input, ("file:" + file).c_str(), nullptr, nullptr);
  return {input, {}};
}

std::string tag(const AVDictionary* tags, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(tags, key, nullptr, 0);
  return entry ? entry->value : "";
}

void describe_file(const AVFormatContext& input, Metadata& metadata) {
  metadata["the title"] = tag(input.metadata, "title");
  metadata["the timecode"] = tag(input.metadata, "timecode");
  metadata["the creation time"] = tag(input.metadata, "creation_time").substr(0, 19);  // to the second
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters))
    metadata["chapters"] += tag(chapter->metadata, "title") + '\n';
  for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
    if (metadata["the timecode"].empty()) metadata["the timecode"] = tag(stream->metadata, "timecode");
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT)
      metadata["attachments"] += tag(stream->metadata, "filename") + '\n';
  }
}

void describe_sounds(const std::vector<const AVStream*>& sounds, Metadata& metadata) {
  std::string defaults;
  for (size_t number = 1; const AVStream* sound : sounds) {
    const std::string title = tag(sound->metadata, "title"), language = tag(sound->metadata, "language");
    // FFmpeg calls the title of a QuickTime track its name.
    metadata[std::format("the title of sound track {}", number)] =
        title.empty() ? tag(sound->metadata, "name") : title;
    // Containers spell one language in different ways, so only its presence is compared.
    if (!language.empty() && language != "und")
      metadata[std::format("the language of sound track {}", number)] = "known";
    defaults += sound->disposition & AV_DISPOSITION_DEFAULT ? 'y' : 'n';
    ++number;
  }
  if (defaults.find('y') != std::string::npos && defaults.find('n') != std::string::npos)
    metadata["which sound track is the default"] = defaults;
}

// Matroska's timestamps include the codec's delay, and matroskademux takes it out only for Opus.
Time delay_of(const AVStream& sound, const AVInputFormat& format) {
  const AVCodecParameters& codec = *sound.codecpar;
  if (!std::string_view(format.name).starts_with("matroska") || codec.codec_id == AV_CODEC_ID_OPUS ||
      codec.sample_rate <= 0) {
    return Time(0);
  }
  // Rounded as the timestamps are, so that the first packet that is meant to be heard comes at zero.
  const int64_t ticks = av_rescale_q(codec.initial_padding, {1, codec.sample_rate}, sound.time_base);
  return Time(av_rescale_q(ticks, sound.time_base, {1, std::nano::den}));
}

}  // namespace

Header::Header(const std::string& file) {
  const auto input = open_input(file);
  if (!input) return;
  std::vector<const AVStream*> sounds;
  for (const AVStream* stream : std::span(input->streams, input->nb_streams)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO) continue;
    sounds.push_back(stream);
    sound_delays.push_back(delay_of(*stream, *input->iformat));
  }
  describe_file(*input, metadata);
  describe_sounds(sounds, metadata);
  std::erase_if(metadata, [](const auto& entry) { return entry.second.empty(); });
}

std::vector<std::string> Header::lost_in(const Header& copy) const {
  std::vector<std::string> lost;
  for (const auto& [name, value] : metadata) {
    const auto kept = copy.metadata.find(name);
    if (kept == copy.metadata.end() || kept->second != value) lost.push_back(name);
  }
  return lost;
}

}  // namespace followspot
