#include "job/plan.hpp"

#include <format>

#include "io/value_text.hpp"

namespace followspot {
namespace {

// A few frames let the stages overlap, and more would only cost memory.
constexpr const char* short_queue = "queue max-size-buffers=3 max-size-bytes=0 max-size-time=0";
// The muxer waits for whichever stream is behind, by however much. These hold compressed video or sound.
constexpr const char* endless_queue = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0";
// Constant quality. Without a buffer size, x264enc's default bitrate is no ceiling. With B-frames at a
// variable frame rate, mp4mux would make the track too short for its last frames.
constexpr const char* x264 = "x264enc pass=qual quantizer=20 vbv-buf-capacity=0 bframes=0";

void set_if_given(Launch& launch, const char* element, const char* property, const std::string& value) {
  if (!value.empty()) launch.set({element, property, value});
}

void track(Launch& launch, const Job& job, const RunOptions& options) {
  launch.then(std::format("posedetect ! {}", short_queue));
  launch.set({"posedetect", "stream-id", valid_utf8(job.stem)});
  set_if_given(launch, "posedetect", "model-dir", options.model_dir);
  set_if_given(launch, "posedetect", "detector", options.detector);
  set_if_given(launch, "posedetect", "pose", options.pose);
  if (options.reid != "none") {
    launch.then("reidembed");
    set_if_given(launch, "reidembed", "model-dir", options.model_dir);
    set_if_given(launch, "reidembed", "model", options.reid);
  }
  const Time lookahead = from_seconds(options.lookahead.value_or(job.live ? 0 : 0.5));
  launch.then(options.tracker + "track");
  launch.set({options.tracker + "track", "lookahead", std::to_string(lookahead.count())});
}

void analyse(Launch& launch, const Job& job, const RunOptions& options) {
  launch.then("videoconvert");  // idle, except for the rare formats that the elements do not take
  if (job.from_tracks.empty()) {
    track(launch, job, options);
  } else {
    launch.then("poseimport");
    launch.set({"poseimport", "location", job.from_tracks});
  }
  if (!job.tracks.empty()) {
    launch.then("poseexport");
    launch.set({"poseexport", "location", job.tracks});
  }
  launch.then(job.video.empty() ? "fakesink" : short_queue);
}

// Only 8-bit 4:2:0 plays everywhere. Another encoder gets the format that suits it and the input.
std::string canvas(const RunOptions& options) {
  return options.encoder.empty() ? "video/x-raw,format=I420" : "video/x-raw";
}

std::string colours_of(const GstVideoInfo& video) {
  const auto colours = adopt(gst_video_colorimetry_to_string(&video.colorimetry));
  const auto siting = adopt(gst_video_chroma_site_to_string(video.chroma_site));
  const bool yuv = GST_VIDEO_INFO_IS_YUV(&video);
  return std::format(",colorimetry=(string){},chroma-site={}", yuv && colours ? colours.get() : "bt709",
                     yuv && siting ? siting.get() : "mpeg2");
}

// Makes every frame upright, of even size, and like the first: muxers take no change in mid-stream.
void conform(Launch& launch, const GstVideoInfo& video, GstVideoOrientationMethod orientation,
             const RunOptions& options) {
  int width = video.width, height = video.height, pixel_width = video.par_n, pixel_height = video.par_d;
  launch.then(std::format("capssetter caps=video/x-raw,framerate={}/{}", video.fps_n, video.fps_d));
  if (orientation != GST_VIDEO_ORIENTATION_IDENTITY)
    launch.then("videoconvert ! videoflip video-direction=auto");
  if (orientation == GST_VIDEO_ORIENTATION_90L || orientation == GST_VIDEO_ORIENTATION_90R ||
      orientation == GST_VIDEO_ORIENTATION_UL_LR || orientation == GST_VIDEO_ORIENTATION_UR_LL) {
    std::swap(width, height);
    std::swap(pixel_width, pixel_height);
  }
  if (width % 2 != 0 || height % 2 != 0)
    launch.then(std::format("videoconvert ! videobox right={} bottom={}", -(width % 2), -(height % 2)));

  std::string caps = std::format("{},width={},height={},pixel-aspect-ratio={}/{}", canvas(options),
                                 GST_ROUND_UP_2(width), GST_ROUND_UP_2(height), pixel_width, pixel_height);
  if (options.encoder.empty()) caps += colours_of(video);
  launch.then("videoconvertscale ! capsfilter name=canvas");
  launch.set({"canvas", "caps", caps});
}

void draw_and_encode(Launch& launch, const RunOptions& options, const char* preset) {
  launch.then("poseoverlay");
  launch.then(options.encoder.empty() ? std::format("{} {}", x264, preset)
                                      : "videoconvert ! " + options.encoder);
}

void keep_sound(Launch& launch, const Sound& sound, size_t number, const Container& container) {
  launch.begin(std::format("input.{} ! {} name=sound{}", sound.pad, endless_queue, number));
  if (sound.copied) {
    if (sound.copied->parser) launch.then(sound.copied->parser);
  } else if (container.takes_pcm) {
    launch.then("audioconvert ! audio/x-raw,format={S16LE,S24LE,S32LE}");
  } else {
    launch.then("audioconvert input-channels-reorder-mode=unpositioned");
    if (sound.mixed_down) launch.then("audio/x-raw,channels=2");
    launch.then("audioresample ! avenc_aac");
  }
  launch.then(std::format("output.audio_{}", number));
}

Launch with_overrides(Launch launch, const RunOptions& options) {
  for (const Override& override : options.overrides) launch.set(override);
  return launch;
}

}  // namespace

Launch plan_file(const Job& job, const Media& media, const RunOptions& options) {
  const Container* container = job.video.empty() ? nullptr : &container_for(job.video);
  Launch launch;
  read_file(launch, job.input, container);
  launch.begin(std::format("input.src_0 ! {} name=video", short_queue));
  analyse(launch, job, options);
  if (!container) return with_overrides(launch, options);

  conform(launch, media.video, media.orientation, options);
  draw_and_encode(launch, options, "speed-preset=veryfast");
  launch.then(std::format("{} ! {} name=output", endless_queue, container->muxer));
  if (!container->is_matroska()) {
    // The index goes first, for the web. Until then the data waits on the output's disk, not in /tmp.
    launch.set({"output", "faststart", "true"});
    launch.set({"output", "faststart-file", job.video + ".mdat"});
  }
  launch.then("filesink");
  launch.set({"filesink", "location", job.video});
  for (size_t i = 0; i < media.sounds.size(); ++i) keep_sound(launch, media.sounds[i], i, *container);
  return with_overrides(launch, options);
}

Launch plan_camera(const Job& job, const RunOptions& options) {
  Launch launch;
  launch.begin("reconnectsrc name=input ! queue name=video max-size-buffers=30 max-size-bytes=0");
  launch.set({"input", "uri", job.input});
  set_if_given(launch, "input", "password-file", options.password_file);
  analyse(launch, job, options);
  if (job.video.empty()) return with_overrides(launch, options);

  launch.then("capssetter caps=video/x-raw,framerate=0/1 ! videoconvertscale ! capsfilter name=canvas");
  launch.set({"canvas", "caps",
              canvas(options) + ",width=[2,32768,2],height=[2,32768,2]" +
                  (options.encoder.empty() ? ",chroma-site=mpeg2" : "")});
  draw_and_encode(launch, options, "speed-preset=superfast tune=zerolatency key-int-max=60");
  // Each second reaches the file as it is made, so the recording plays even after a kill.
  const Container& container = container_for(job.video);
  launch.then(std::format("{} name=output {}  ! filesink buffer-mode=unbuffered", container.muxer,
                          container.is_matroska() ? "offset-to-zero=true" : "fragment-duration=1000"));
  launch.set({"filesink", "location", job.video});
  return with_overrides(launch, options);
}

}  // namespace followspot
