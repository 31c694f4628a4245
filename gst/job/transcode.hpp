#pragma once

#include "core/draft.hpp"
#include "job/jobs.hpp"
#include "job/launch.hpp"
#include "job/observer.hpp"
#include "job/probe.hpp"

namespace followspot {

// A file's outputs on their way. They are drafts until conclude(), and are removed without it.
class FileOutputs {
 public:
  // Of two passes, the first writes only provisional tracks, and the second all but tracks.
  enum Pass { only, tracking, drawing };

  FileOutputs(Job job, Observer& observer);

  // Of the only pass.
  Launch plan(const RunOptions& options) const;
  // Reads the file once. Returns why the result is only partial, or nothing.
  std::string play(const RunOptions& options, Pass pass);
  // In place of the provisional ones. If they are `all_there_is`, they are written even if nobody asked for
  // them.
  void write_tracks(const FrameSupplier& supplier, bool all_there_is);
  // Without a fault, gives the outputs their names. With one, keeps them as drafts, and returns a message.
  std::string conclude(const std::string& fault);

 private:
  Job job_;
  Observer& observer_;
  Media media_;
  Draft video_;
  std::optional<Draft> tracks_;
  bool drawn_ = false;
};

// Runs a file to its end in one pass. Throws unless all of it was done.
void transcode(const Job& job, const RunOptions& options, Observer& observer);

Launch describe_transcode(const Job& job, const RunOptions& options);

}  // namespace followspot
