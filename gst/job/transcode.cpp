#include "job/transcode.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/track_file.hpp"
#include "job/bus_messages.hpp"
#include "job/copied_sound.hpp"
#include "job/damage.hpp"
#include "job/faststart.hpp"
#include "job/header.hpp"
#include "job/interleaver.hpp"
#include "job/plan.hpp"
#include "job/playback.hpp"
#include "job/rising_time.hpp"
#include "job/splicer.hpp"
#include "support/colorimetry.hpp"

namespace followspot {
namespace {

Media probe(const Job& job) {
  return probe(job.input, job.video.empty() ? nullptr : &container_for(job.video));
}

// An AAC encoder puts one packet before the sound, and avenc_aac stamps that with the sound's own start.
void allow_for_priming(GstPad* encoded) {
  constexpr int priming_samples = 1024;
  const auto caps = adopt(gst_pad_get_current_caps(encoded));
  if (int rate = 0; caps && gst_structure_get_int(gst_caps_get_structure(caps.get(), 0), "rate", &rate))
    gst_pad_set_offset(encoded, -gint64(gst_util_uint64_scale_int(priming_samples, GST_SECOND, rate)));
}

class Transcode {
 public:
  Transcode(const Job& job, const Media& media, const RunOptions& options, FileOutputs::Pass pass,
            Observer& observer)
      : label_(job.label),
        unit_(pass == FileOutputs::drawing ? "frames drawn" : "frames"),
        observer_(observer),
        writes_files_(!job.video.empty() || !job.tracks.empty() || pass == FileOutputs::tracking),
        frame_rate_(media.video.fps_n > 0 ? double(media.video.fps_n) / media.video.fps_d : 0),
        duration_(media.duration),
        playback_(plan_file(job, media, options, pass != FileOutputs::only), options.receiver),
        input_(playback_.element("input")),
        damage_(input_.get(), media.duration) {
    if (options.supplier) replay(playback_.element("replay").get(), options.supplier);
    splice_transport_streams(input_.get());
    keep_time_rising(playback_.sink_pad("video").get(),
                     from_seconds(1 / (frame_rate_ > 0 ? frame_rate_ : 25)));
    complete_colorimetry(playback_.sink_pad("video").get());
    if (!job.video.empty()) prepare_branches(media, container_for(job.video));
    const auto note = +[](std::atomic<bool>* flag) { *flag = true; };
    g_signal_connect_swapped(input_.get(), "pad-removed", G_CALLBACK(note), &tracks_changed_);
  }
  ~Transcode() { playback_.stop(); }
  Transcode(const Transcode&) = delete;
  Transcode& operator=(const Transcode&) = delete;

  // Returns why the output is only partial, or nothing.
  std::string run() {
    playback_.start();
    observer_.progress({label_, unit_});
    for (bool playing = true; playing;) {
      if (observer_.wants_stop()) interrupt();
      const auto message = playback_.next_message();
      if (tracks_changed_) end_early("its codec or its tracks change in mid-file, where it must be cut");
      if (message) playing = handle(message.get());
      const auto frames = double(playback_.frames());
      const double total = playing ? std::max(frames, to_seconds(duration_) * frame_rate_) : 0;
      observer_.progress({label_, unit_, frames, total, !playing && frames > 0});
    }
    if (playback_.frames() == 0) throw Error("{}", fault_.empty() ? "the video has no frames" : fault_);
    if (damage_.is_in_doubt())
      observer_.notice(label_, "this file, or another that was read at the same time, is damaged");
    return fault_.empty() ? damage_.diagnosis() : fault_;
  }

  // After a run with an encoder of the user's.
  bool has_encoded_deep_hdr() const {
    GstVideoInfo video;
    const auto caps = adopt(gst_pad_get_current_caps(playback_.source_pad("to_encoder").get()));
    return caps && gst_video_info_from_caps(&video, caps.get()) && is_deep_hdr(video);
  }

 private:
  void prepare_branches(const Media& media, const Container& container) {
    for (size_t i = 0; i < media.sounds.size(); ++i) {
      const std::string& head = heads_.emplace_back(std::format("sound{}", i));
      gst_pad_set_offset(playback_.source_pad(head).get(), -media.sounds[i].delay.count());
      if (media.sounds[i].copied) {
        keep_first_format(playback_.sink_pad(head + "_out").get(), tracks_changed_);
      } else if (!container.takes_pcm) {
        g_signal_connect(playback_.source_pad(head + "_aac").get(), "notify::caps",
                         G_CALLBACK(allow_for_priming), nullptr);
      }
    }
    std::vector<Owned<GstElement>> queues;
    queues.reserve(heads_.size());
    for (const std::string& head : heads_) queues.push_back(playback_.element(head + "_out"));
    interleaver_.emplace(input_.get(), std::move(queues));
  }

  bool handle(GstMessage* message) {
    const bool from_input = gst_object_has_as_ancestor(GST_MESSAGE_SRC(message), GST_OBJECT(input_.get()));
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
      if (is_not_negotiated(message) && (!from_input || has_refused()))
        throw Error("the output does not take the format of the picture or the sound, or a change in it");
      if (!from_input) throw Error("{}", text_of(message));
      end_early("the file is damaged: " + text_of(message));
    } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING) {
      // The muxer would wait for that track for ever.
      if (is_failed_link(message)) throw Error("one of its tracks cannot be linked to the output");
      const std::string text = text_of(message);
      const bool known = damage_.observe(text) || GST_MESSAGE_SRC(message) == GST_OBJECT(input_.get());
      if (!known && warnings_.insert(text).second) observer_.notice(label_, text);
    }
    return GST_MESSAGE_TYPE(message) != GST_MESSAGE_EOS;
  }

  // An element that refuses a format only returns that, and the demuxer reports it as if it were its own
  // fault.
  bool has_refused() const {
    return std::ranges::any_of(heads_, [&](const std::string& head) {
      const auto pad = playback_.source_pad(head);
      // Caps that are refused from the start never pass.
      return gst_pad_get_last_flow_return(pad.get()) == GST_FLOW_NOT_NEGOTIATED ||
             !gst_pad_has_current_caps(pad.get());
    });
  }

  void interrupt() {
    if (!writes_files_) throw Error("interrupted");  // there is nothing to complete
    if (interleaver_) interleaver_->end_sound_with_picture();
    end_early("interrupted");
  }

  void end_early(const std::string& fault) {
    if (playback_.frames() == 0) throw Error("{}", fault);
    if (!playback_.is_winding_up()) fault_ = fault;
    playback_.wind_up(heads_);
  }

  std::string label_;
  const char* unit_;
  Observer& observer_;
  bool writes_files_;
  double frame_rate_;  // 0 if unknown
  Time duration_;
  std::atomic<bool> tracks_changed_ = false;
  Playback playback_;
  Owned<GstElement> input_;
  DamageWatch damage_;
  std::vector<std::string> heads_{"video"};
  std::optional<Interleaver> interleaver_;
  std::set<std::string> warnings_;
  std::string fault_;
};

}  // namespace

FileOutputs::FileOutputs(Job job, Observer& observer)
    : job_(std::move(job)),
      observer_(observer),
      media_(probe(job_)),
      video_(job_.video),
      tracks_(job_.tracks) {}

Launch FileOutputs::plan(const RunOptions& options) const { return plan_file(job_, media_, options); }

std::string FileOutputs::play(const RunOptions& options, Pass pass) {
  observer_.drafting({video_.path(), tracks_->path()});
  Job drafts = job_;
  drafts.video = pass == tracking ? "" : video_.path();
  drafts.tracks = pass == drawing ? "" : tracks_->path();
  Transcode transcode(drafts, media_, options, pass, observer_);
  const std::string fault = transcode.run();
  drawn_ = !drafts.video.empty();
  if (drawn_ && !options.encoder.empty() && is_deep_hdr(media_.video) && !transcode.has_encoded_deep_hdr())
    media_.lost.emplace_back("the depth of HDR (this encoder takes only 8 bits)");
  return fault;
}

void FileOutputs::write_tracks(const FrameSupplier& supplier, bool all_there_is) {
  if (all_there_is && job_.tracks.empty() && !job_.video.empty())
    tracks_.emplace(std::filesystem::path(job_.video).replace_extension(".jsonl"));
  if (tracks_->path().empty()) return;
  TrackWriter writer(tracks_->path());
  while (const std::optional<Frame> frame = supplier()) writer.write(*frame);
  writer.finish();
}

std::string FileOutputs::conclude(const std::string& fault) {
  if (drawn_) {
    std::ranges::move(Header(job_.input).lost_in(Header(video_.path())), std::back_inserter(media_.lost));
    for (const std::string& lost : media_.lost) observer_.notice(job_.label, "not kept: " + lost);
    // A partial result plays as it is, and whoever interrupts should not have to wait.
    if (fault.empty() && !container_for(job_.video).is_matroska()) move_index_first(video_.path());
  }
  if (fault.empty()) {
    tracks_->publish();
    video_.publish();
    return "";
  }
  std::vector<std::string> kept;
  for (Draft* draft : {&video_, &*tracks_}) {
    if (draft->path().empty() || (draft == &video_ && !drawn_)) continue;
    draft->keep();
    kept.push_back(draft->path());
  }
  return kept.empty() ? fault : std::format("{}; the partial result is in {}", fault, joined(kept, " and "));
}

void transcode(const Job& job, const RunOptions& options, Observer& observer) {
  FileOutputs outputs(job, observer);
  if (const std::string failure = outputs.conclude(outputs.play(options, FileOutputs::only));
      !failure.empty())
    throw Error("{}", failure);
}

Launch describe_transcode(const Job& job, const RunOptions& options) {
  return plan_file(job, probe(job), options);
}

}  // namespace followspot
