#pragma once

#include "followspot/frame.hpp"

namespace [[gnu::visibility("default")]] followspot {

struct LinkerOptions {
  int cameras = 1;         // on one place, and started together
  bool recognises = true;  // by appearance; without it, tracks are joined only by their motion
  std::string roster;      // a file of named people, whom it looks for
  std::string
      folder;  // where the frames wait, in a file without a name; empty for the system's temporary one
};

// Decides who is who when a whole recording has been tracked. It splits tracks where they pass to another
// person, and joins those of one person across absences, cuts and cameras. Ids count from 1 by first
// appearance, and short gaps are bridged. One thread at a time may use it. Failures are std::runtime_errors
// that name their cause.
class Linker {
 public:
  explicit Linker(const LinkerOptions& options = {});
  Linker(Linker&&) noexcept;
  Linker& operator=(Linker&&) noexcept;
  ~Linker();

  // A Tracker's frames, in order for each camera. Cameras count from 0.
  void add(Frame frame, int camera = 0);
  // Call this once, after the last frame. Returns a warning for the user, or nothing.
  std::string link();

  // Then the frames come out again, with their final ids, until there are none.
  std::optional<Frame> take(int camera = 0);
  // Lets them be taken once more.
  void rewind(int camera = 0);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace followspot
