#include "job/transcode.hpp"

#include <set>

#include "core/draft.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "job/bus_messages.hpp"
#include "job/damage.hpp"
#include "job/interrupts.hpp"
#include "job/plan.hpp"
#include "job/playback.hpp"
#include "job/rising_time.hpp"
#include "job/splicer.hpp"

namespace followspot {
namespace {

Media probe(const Job& job) {
  return probe(job.input, job.video.empty() ? nullptr : &container_for(job.video));
}

class Transcode {
 public:
  Transcode(const Job& job, const Media& media, const RunOptions& options)
      : label_(job.label),
        report_(options.report),
        frame_rate_(media.video.fps_n > 0 ? double(media.video.fps_n) / media.video.fps_d : 0),
        duration_(media.duration),
        playback_(plan_file(job, media, options)),
        input_(playback_.element("input")),
        damage_(input_.get(), media.duration) {
    splice_transport_streams(input_.get());
    keep_time_rising(playback_.sink_pad("video").get(),
                     from_seconds(1 / (frame_rate_ > 0 ? frame_rate_ : 25)));
    for (size_t i = 0; !job.video.empty() && i < media.sounds.size(); ++i)
      heads_.push_back(std::format("sound{}", i));
    const auto note = +[](std::atomic<bool>* flag) { *flag = true; };
    g_signal_connect_swapped(input_.get(), "pad-removed", G_CALLBACK(note), &tracks_changed_);
  }
  ~Transcode() { playback_.stop(); }
  Transcode(const Transcode&) = delete;
  Transcode& operator=(const Transcode&) = delete;

  // Returns why the output is only partial, or nothing.
  std::string run() {
    playback_.start();
    Progress progress(label_, "frames");
    progress.update(0, 0);
    for (bool playing = true; playing;) {
      if (interrupt()) end_early("interrupted");
      const auto message = playback_.next_message();
      if (tracks_changed_) end_early("its codec or its tracks change in mid-file, where it must be cut");
      if (message) playing = handle(message.get());
      const auto frames = double(playback_.frames());
      progress.update(frames, playing ? std::max(frames, to_seconds(duration_) * frame_rate_) : 0);
    }
    if (playback_.frames() == 0) throw Error("{}", fault_.empty() ? "the video has no frames" : fault_);
    return fault_.empty() ? damage_.diagnosis() : fault_;
  }

 private:
  bool handle(GstMessage* message) {
    const bool from_input = gst_object_has_as_ancestor(GST_MESSAGE_SRC(message), GST_OBJECT(input_.get()));
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
      if (!from_input || is_refusal(text_of(message))) throw Error("{}", text_of(message));
      end_early("the file is damaged: " + text_of(message));
    } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING) {
      const std::string text = text_of(message);
      const bool known = damage_.observe(text) || GST_MESSAGE_SRC(message) == GST_OBJECT(input_.get());
      if (!known && warnings_.insert(text).second) report_(label_, text);
    }
    return GST_MESSAGE_TYPE(message) != GST_MESSAGE_EOS;
  }

  // The demuxer also reports that an element further on refused the format, once the queues have filled.
  bool is_refusal(const std::string& error) const {
    return playback_.frames() < 16 && error.find("not-negotiated") != std::string::npos;
  }

  void end_early(const std::string& fault) {
    if (playback_.frames() == 0) throw Error("{}", fault);
    if (!playback_.is_winding_up()) fault_ = fault;
    playback_.wind_up(heads_);
  }

  std::string label_;
  Reporter report_;
  double frame_rate_;  // 0 if unknown
  Time duration_;
  std::atomic<bool> tracks_changed_ = false;
  Playback playback_;
  Owned<GstElement> input_;
  DamageWatch damage_;
  std::vector<std::string> heads_{"video"};
  std::set<std::string> warnings_;
  std::string fault_;
};

}  // namespace

void transcode(const Job& job, const RunOptions& options) {
  const Media media = probe(job);
  Draft video(job.video), tracks(job.tracks);
  Job drafts = job;
  drafts.video = video.path();
  drafts.tracks = tracks.path();
  const std::string fault = Transcode(drafts, media, options).run();
  if (!job.video.empty()) {
    for (const std::string& lost : media.lost) options.report(job.label, "not kept: " + lost);
  }
  if (fault.empty()) {
    tracks.publish();
    video.publish();
    return;
  }
  video.keep();
  tracks.keep();
  const std::string kept =
      drafts.video + (job.video.empty() || job.tracks.empty() ? "" : " and ") + drafts.tracks;
  throw Error("{}{}{}", fault, kept.empty() ? "" : "; the partial result is in ", kept);
}

Launch describe_transcode(const Job& job, const RunOptions& options) {
  return plan_file(job, probe(job), options);
}

}  // namespace followspot
