#include "job/plan.hpp"

#include <format>

#include "core/text.hpp"
#include "io/value_text.hpp"

namespace followspot {
namespace {

// A few frames let the stages overlap, and more would only cost memory. Of 8K, one is enough.
constexpr const char* short_queue = "queue max-size-buffers=3 max-size-bytes=33554432 max-size-time=0";
// The muxer waits for whichever stream is behind, by however much. An Interleaver bounds these.
constexpr const char* endless_queue = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0";
// Constant quality. Without a buffer size, x264enc's default bitrate is no ceiling. With B-frames at a
// variable frame rate, mp4mux would make the track too short for its last frames.
constexpr const char* x264 = "x264enc pass=qual quantizer=20 vbv-buf-capacity=0 bframes=0";

void set_if_given(Launch& launch, const char* element, const char* property, const std::string& value) {
  if (!value.empty()) launch.set({element, property, value});
}

void embed(Launch& launch, const RunOptions& options) {
  launch.then("reidembed");
  set_if_given(launch, "reidembed", "model-dir", options.model_dir);
  set_if_given(launch, "reidembed", "model", options.reid);
}

void track(Launch& launch, const Job& job, const RunOptions& options) {
  launch.then(std::format("posedetect ! {}", short_queue));
  launch.set({"posedetect", "stream-id", valid_utf8(job.stem)});
  set_if_given(launch, "posedetect", "quality", options.quality);
  set_if_given(launch, "posedetect", "model-dir", options.model_dir);
  set_if_given(launch, "posedetect", "detector", options.detector);
  set_if_given(launch, "posedetect", "pose", options.pose);
  if (options.reid != "none") embed(launch, options);
  // One pipeline cannot see a whole file ahead.
  const double seconds = options.lookahead.value_or(whole_file);
  const Time lookahead = from_seconds(seconds != whole_file ? seconds : job.live ? 0 : 0.5);
  launch.then((options.tracker.empty() ? "gated" : options.tracker) + "track name=tracker");
  launch.set({"tracker", "lookahead", std::to_string(lookahead.count())});
  set_if_given(launch, "tracker", "roster", options.roster);
  if (options.together && job.live) launch.set({"tracker", "group", "together"});
}

void analyse(Launch& launch, const Job& job, const RunOptions& options) {
  launch.then("videoconvert");  // idle, except for the rare formats that the elements do not take
  if (options.supplier) {
    launch.then("identity name=replay");
  } else if (job.from_tracks.empty()) {
    track(launch, job, options);
  } else {
    launch.then("poseimport");
    launch.set({"poseimport", "location", job.from_tracks});
    if (!options.roster.empty()) embed(launch, options);
  }
  if (!job.tracks.empty()) {
    launch.then("poseexport");
    launch.set({"poseexport", "location", job.tracks});
  }
  if (options.receiver) launch.then("identity name=tap");
  // A camera that is down at the start leaves nothing to wait for.
  launch.then(!job.video.empty() ? short_queue : job.live ? "fakesink async=false" : "fakesink");
}

std::string colours_of(const GstVideoInfo& video) {
  const bool yuv = GST_VIDEO_INFO_IS_YUV(&video);
  GstVideoColorimetry colorimetry = video.colorimetry;
  if (!yuv && is_deep_hdr(video)) {
    colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
    colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  } else if (!yuv) {
    gst_video_colorimetry_from_string(&colorimetry, GST_VIDEO_COLORIMETRY_BT709);
  }
  const auto colours = adopt(gst_video_colorimetry_to_string(&colorimetry));
  const auto siting = adopt(gst_video_chroma_site_to_string(video.chroma_site));
  return std::format("colorimetry=(string){},chroma-site={}", colours ? colours.get() : "bt709",
                     yuv && siting ? siting.get() : "mpeg2");
}

// Makes every frame upright, of even size, and like the first: muxers take no change in mid-stream.
void conform(Launch& launch, GstVideoInfo video, GstVideoOrientationMethod orientation,
             const RunOptions& options) {
  launch.then(std::format("capssetter caps=video/x-raw,framerate={}/{}", video.fps_n, video.fps_d));
  if (orientation != GST_VIDEO_ORIENTATION_IDENTITY)
    launch.then("videoconvert ! videoflip video-direction=auto");
  if (orientation == GST_VIDEO_ORIENTATION_90L || orientation == GST_VIDEO_ORIENTATION_90R ||
      orientation == GST_VIDEO_ORIENTATION_UL_LR || orientation == GST_VIDEO_ORIENTATION_UR_LL) {
    std::swap(video.width, video.height);
    std::swap(video.par_n, video.par_d);
  }
  // videobox takes only 8 bits, so HDR is scaled to the even size instead.
  if ((video.width % 2 != 0 || video.height % 2 != 0) && !is_deep_hdr(video))
    launch.then(
        std::format("videoconvert ! videobox right={} bottom={}", -(video.width % 2), -(video.height % 2)));
  launch.then("videoconvertscale name=fit ! capsfilter name=canvas");
  launch.set({"canvas", "caps", canvas_for(video, options)});
}

// x264 keeps several copies of each frame that it looks ahead to or has on a thread: 2 GB of them at 8K.
const char* preset_for(const GstVideoInfo& video) {
  return int64_t(video.width) * video.height <= int64_t(4096) * 3072
             ? "speed-preset=veryfast"
             : "speed-preset=veryfast rc-lookahead=0 sync-lookahead=0 sliced-threads=true";
}

// x264enc leaves these in the caps, from which mp4mux does not write them.
std::string hdr_options(const Media& media) {
  std::vector<std::string> options;
  if (const auto& display = media.mastering_display) {
    const auto point = [](GstVideoMasteringDisplayInfoCoordinates at) {
      return std::format("({},{})", at.x, at.y);
    };
    const auto& [red, green, blue] = display->display_primaries;
    options.push_back(std::format("mastering-display=G{}B{}R{}WP{}L({},{})", point(green), point(blue),
                                  point(red), point(display->white_point),
                                  display->max_display_mastering_luminance,
                                  display->min_display_mastering_luminance));
  }
  if (const auto& level = media.light_level)
    options.push_back(
        std::format("cll={},{}", level->max_content_light_level, level->max_frame_average_light_level));
  return joined(options, ":");
}

void draw_and_encode(Launch& launch, const RunOptions& options, const char* preset) {
  launch.then("poseoverlay");
  launch.then(options.encoder.empty() ? std::format("{} {}", x264, preset)
                                      : "videoconvert name=to_encoder ! " + options.encoder);
}

// The number of channels is stated, or audioconvert would mix down to whatever the muxer likes best.
void convert_sound(Launch& launch, const Sound& sound, const std::string& name, const Container& container) {
  const int channels = sound.channels > container.max_channels ? 2 : sound.channels;
  if (!container.takes_pcm || channels != sound.channels) {
    launch.then("audioconvert input-channels-reorder-mode=unpositioned");
    launch.then(std::format("audio/x-raw,channels={}", channels));
  }
  if (!container.takes_pcm) return launch.then(std::format("audioresample ! avenc_aac name={}_aac", name));
  launch.then(std::format(
      "audioconvert ! audio/x-raw,format={{S16LE,S24LE,S32LE}},layout=interleaved,channels={}", channels));
  // qtmux takes more than two channels only if they have no positions.
  if (channels > 2) launch.then("capssetter caps=audio/x-raw,channel-mask=(bitmask)0");
}

void keep_sound(Launch& launch, const Sound& sound, size_t number, const Container& container) {
  const std::string name = std::format("sound{}", number);
  launch.begin(std::format("input.{} ! {} name={}", sound.pad, short_queue, name));
  if (!sound.copied) {
    convert_sound(launch, sound, name, container);
  } else if (sound.copied->parser) {
    launch.then(sound.copied->parser);
  }
  launch.then(std::format("{} name={}_out ! output.audio_{}", endless_queue, name, number));
}

Launch with_overrides(Launch launch, const RunOptions& options, bool one_of_two = false) {
  for (const Override& override : options.overrides) {
    if (!one_of_two || launch.has(override.element)) launch.set(override);
  }
  return launch;
}

}  // namespace

bool is_deep_hdr(const GstVideoInfo& video) {
  const GstVideoTransferFunction transfer = video.colorimetry.transfer;
  return (transfer == GST_VIDEO_TRANSFER_SMPTE2084 || transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67) &&
         GST_VIDEO_INFO_COMP_DEPTH(&video, 0) > 8;
}

std::string canvas_for(const GstVideoInfo& video, const RunOptions& options) {
  std::string caps =
      std::format("video/x-raw,width={},height={},pixel-aspect-ratio={}/{}", GST_ROUND_UP_2(video.width),
                  GST_ROUND_UP_2(video.height), video.par_n, video.par_d);
  // Only 8-bit 4:2:0 plays everywhere. Another encoder gets the format that suits it and the input.
  if (!options.encoder.empty()) return caps;
  return std::format("{},format={},{}", caps, is_deep_hdr(video) ? "I420_10LE" : "I420", colours_of(video));
}

Launch plan_file(const Job& job, const Media& media, const RunOptions& options, bool one_of_two) {
  const Container* container = job.video.empty() ? nullptr : &container_for(job.video);
  Launch launch;
  read_file(launch, job.input, container);
  launch.begin(std::format("input.src_0 ! {} name=video", short_queue));
  analyse(launch, job, options);
  if (!container) return with_overrides(launch, options, one_of_two);

  conform(launch, media.video, media.orientation, options);
  draw_and_encode(launch, options, preset_for(media.video));
  if (options.encoder.empty()) set_if_given(launch, "x264enc", "option-string", hdr_options(media));
  launch.then(std::format("{} name=video_out ! {} name=output ! filesink", endless_queue, container->muxer));
  launch.set({"filesink", "location", job.video});
  for (size_t i = 0; i < media.sounds.size(); ++i) keep_sound(launch, media.sounds[i], i, *container);
  return with_overrides(launch, options, one_of_two);
}

Launch plan_camera(const Job& job, const RunOptions& options) {
  Launch launch;
  launch.begin("reconnectsrc name=input ! queue name=video max-size-buffers=30 max-size-bytes=268435456");
  launch.set({"input", "uri", job.input});
  set_if_given(launch, "input", "password-file", options.password_file);
  analyse(launch, job, options);
  if (job.video.empty()) return with_overrides(launch, options);

  launch.then(
      "capssetter caps=video/x-raw,framerate=0/1 ! videoconvertscale name=fit ! capsfilter name=canvas");
  // Until the first frame shows what the camera sends.
  launch.set({"canvas", "caps",
              std::format("video/x-raw,width=[2,32768,2],height=[2,32768,2]{}",
                          options.encoder.empty() ? ",format=I420,chroma-site=mpeg2" : "")});
  draw_and_encode(launch, options, "speed-preset=superfast tune=zerolatency key-int-max=60");
  // Each second reaches the file as it is made, so the recording plays even after a kill.
  const Container& container = container_for(job.video);
  launch.then(std::format("{} name=output {} ! filesink async=false buffer-mode=unbuffered", container.muxer,
                          container.is_matroska() ? "offset-to-zero=true" : "fragment-duration=1000"));
  launch.set({"filesink", "location", job.video});
  return with_overrides(launch, options);
}

}  // namespace followspot
