#pragma once

#include "followspot/frame.hpp"

namespace [[gnu::visibility("default")]] followspot {

// How detections are matched to tracks.
enum class TrackerMethod {
  gated,     // a gated attention transformer
  skeleton,  // DeepSORT, with the distance between skeletons in its cost
};

struct TrackerOptions {
  // These hold for a tracker's whole life.
  TrackerMethod method = TrackerMethod::gated;
  std::string weights;          // a file from `followspot train`; empty for the built-in one
  std::string device = "auto";  // or cpu, cuda or cuda:N
  Time lookahead{0};            // how long frames are held, so that later ones can mend them
  std::string group;            // trackers of one process with the same group share people and ids
  std::string roster;           // a file of named people, read at the start and kept up to date

  std::string run = "offline";       // becomes Frame::run
  float detection_threshold = 0.1F;  // detections with a lower score are ignored
  Time max_age = from_seconds(2.5);  // how long a lost track is sought near where it was
  Time memory = from_seconds(3600);  // how long after that its person can be recognised by appearance
  int min_hits = 2;                  // detections that a track needs before it gets an id
  float smoothing = 0.5F;            // how strongly joints are steadied, from 0 to 1

  // For the gated method.
  float alpha = -1;                  // the gate's weight on appearance; negative for the trained one
  float match_threshold = 0.35F;     // the lowest probability at which a detection continues a track
  float duplicate_threshold = 0.4F;  // above this probability of a match, a spare detection is removed

  // For the skeleton method.
  float appearance_weight = 0.4F, skeleton_weight = 0.6F;  // in a match's cost
  float sure_threshold = 0.6F;  // the lowest score that enters the matching cascade or starts a track
};

struct TrackEvent {
  enum Kind { started, ended, cut };
  Kind kind;
  uint64_t id;  // 0 for a cut
  Time time;
};

// Detections in, tracks out, for one stream: the frames that are added come out again in order, with ids.
// One thread at a time may use it. Failures are std::runtime_errors that name their cause.
class Tracker {
 public:
  explicit Tracker(const TrackerOptions& options = {});
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  // Takes effect with the next frame, for all but the options that hold for life.
  void retune(const TrackerOptions& options);

  // A frame needs a time, and its people a box and a score. Its size, poses and embeddings help.
  void add(Frame frame);
  // The next frame that has waited out the lookahead, so without one the frame just added. At the end of a
  // stream, the rest are `forced` out.
  std::optional<Frame> take(bool forced = false);

  // Names the person with this id, in later frames and in the roster. An empty name forgets them.
  void name(uint64_t id, const std::string& name);

  // What follows does not continue what came before: ends all tracks, and drops the frames that are held.
  // People are remembered, as at a cut.
  void restart();
  // What has happened since the last call. Events are kept until they are taken.
  std::vector<TrackEvent> take_events();
  // What the user should be told, such as that the roster was made with another model of appearance.
  std::vector<std::string> take_warnings();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

// Tracks a whole recording.
std::vector<Frame> track_all(std::span<const Frame> detections, const TrackerOptions& options = {});

}  // namespace followspot
